// Tries out ways of turning the truth's values into the other side's, and keeps the one that leaves least
// unexplained.
#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/format.h>

#include "duel/patterns.hpp"
#include "results/wording.hpp"

namespace gpuduel::app::duel {
namespace {

/// A shader is rarely linear, so moved values fit only roughly. This share of the difference may remain.
constexpr double most_remainder = 0.25;
/// A line can be fitted to much, so it must fit far better.
constexpr double most_remainder_of_a_line = 0.02;

using Prediction = std::function<double(int x, int y, int channel)>;

class RearrangementFinder {
 public:
  RearrangementFinder(const FieldPair& pair, const SideNames& names)
      : pair_(pair), names_(names), size_(pair.field().size), channels_(pair.field().format.channels) {
    std::vector<bool> differs(channels_);
    // Wrapping is unknown, so the border is left out.
    const int margin_x = size_.width >= 8 ? 2 : 0;
    const int margin_y = size_.height >= 8 ? 2 : 0;
    // Of a large field, a sample is enough.
    const int stride = static_cast<int>(size_.texels() >> 16) | 1;
    for (int y = margin_y; y < size_.height - margin_y; ++y) {
      for (int x = margin_x + y % stride; x < size_.width - margin_x; x += stride) {
        places_.emplace_back(x, y);
        for (int channel = 0; channel < channels_; ++channel)
          differs[channel] = differs[channel] || pair.differs_at(index(x, y, channel));
      }
    }
    for (int channel = 0; channel < channels_; ++channel) {
      if (differs[channel]) wrong_.push_back(channel);
    }
  }

  std::optional<Suggestion> find() && {
    if (wrong_.empty()) return {};
    // Of two that fit equally, the earlier stays.
    try_channels();
    try_flips();
    try_shifts();
    try_lines();
    return best_;
  }

 private:
  Index index(int x, int y, int channel) const { return (Index{y} * size_.width + x) * channels_ + channel; }
  double got(int x, int y, int channel) const { return pair_.got()[index(x, y, channel)]; }
  double expected(int x, int y, int channel) const {
    return pair_
        .expected()[index(std::clamp(x, 0, size_.width - 1), std::clamp(y, 0, size_.height - 1), channel)];
  }

  /// The share of one channel's difference that a prediction leaves.
  double remainder_of(const Prediction& predict, int channel) const {
    double left = 0;
    double whole = 0;
    for (const auto& [x, y] : places_) {
      const double after = std::abs(got(x, y, channel) - predict(x, y, channel));
      const double before = std::abs(got(x, y, channel) - expected(x, y, channel));
      if (!std::isfinite(after + before)) continue;
      left += after;
      whole += before;
    }
    return whole > 0 ? left / whole : 1;
  }

  void offer(const Prediction& predict, double most, const std::string& pattern, const std::string& text) {
    double remainder = 0;
    for (const int channel : wrong_)
      remainder += remainder_of(predict, channel) / static_cast<double>(wrong_.size());
    if (remainder > most || (best_ && remainder >= best_remainder_ - 0.01)) return;
    best_ = Suggestion{pattern, text};
    best_remainder_ = remainder;
  }

  void try_channels() {
    std::vector<int> source(channels_);
    std::vector<std::string> moves;
    for (const int channel : wrong_) {
      std::vector<double> remainders;
      remainders.reserve(channels_);
      for (int other = 0; other < channels_; ++other)
        remainders.push_back(remainder_of([&](int x, int y, int) { return expected(x, y, other); }, channel));
      source[channel] = static_cast<int>(std::ranges::min_element(remainders) - remainders.begin());
      if (source[channel] == channel) return;
      moves.push_back(fmt::format("its {} is {}'s {}", channel_name(channel), names_.truth,
                                  channel_name(source[channel])));
    }
    // One channel of zeros is like any other, and says nothing of a swap.
    if (std::ranges::all_of(wrong_,
                            [&](int channel) { return pair_.largest_magnitudes()[source[channel]] == 0; }))
      return;
    offer([&](int x, int y, int channel) { return expected(x, y, source[channel]); }, most_remainder,
          "channels", fmt::format("{} has channels swapped: {}.", names_.other, joined(moves, ", and ")));
  }

  void try_flips() {
    const int right = size_.width - 1;
    const int top = size_.height - 1;
    const auto flipped = [&](std::string_view how, const Prediction& predict) {
      offer(predict, most_remainder, "flipped", fmt::format("{}'s values are flipped {}", names_.other, how));
    };
    flipped(
        "top to bottom. Row 0 of an array is row 0 of the texture, where gl_FragCoord.y is 0.5, so y needs "
        "no flip.",
        [&](int x, int y, int channel) { return expected(x, top - y, channel); });
    flipped("left to right.", [&](int x, int y, int channel) { return expected(right - x, y, channel); });
    flipped("both ways.", [&](int x, int y, int channel) { return expected(right - x, top - y, channel); });
    if (size_.width != size_.height) return;
    flipped("about the diagonal: x and y are exchanged. A texel's index is y * width + x.",
            [&](int x, int y, int channel) { return expected(y, x, channel); });
  }

  /// Shifts count halves of a texel.
  void try_shift(int halves_x, int halves_y) {
    const auto between = [&](int x, int y, int channel) {
      const auto along_x = [&](int row) {
        return expected(x + halves_x / 2, row, channel) + expected(x + halves_x - halves_x / 2, row, channel);
      };
      return (along_x(y + halves_y / 2) + along_x(y + halves_y - halves_y / 2)) / 4;
    };
    const bool is_half = halves_x % 2 != 0 || halves_y % 2 != 0;
    const auto moved = [](std::string axis, int halves) {
      return halves == 0 ? axis
                         : fmt::format("{} {} {}", axis, halves < 0 ? '-' : '+', std::abs(halves) / 2.0);
    };
    offer(between, most_remainder, is_half ? "half-texel" : "one-texel",
          fmt::format("{}'s values are shifted by {}: at (x, y) it has what {} has at ({}, {}). {}",
                      names_.other, is_half ? "half a texel" : "one texel", names_.truth,
                      moved("x", halves_x), moved("y", halves_y),
                      is_half ? "A texel's centre is x + 0.5, or (x + 0.5) / width."
                              : "Texel x spans x to x + 1, and its centre is x + 0.5."));
  }

  void try_shifts() {
    // Along one axis first, since a field that varies along only one fits any shift along the other.
    for (const int halves : {-2, 2, -1, 1}) {
      try_shift(halves, 0);
      try_shift(0, halves);
    }
    for (const int halves_x : {-2, 2, -1, 1}) {
      for (const int halves_y : {-2, 2, -1, 1}) try_shift(halves_x, halves_y);
    }
  }

  struct Line {
    double factor = 1;
    double offset = 0;
  };

  /// By least squares.
  Line line_for(int channel) const {
    const auto mean = [&](const auto& value_at) {
      double sum = 0;
      for (const auto& [x, y] : places_) sum += value_at(expected(x, y, channel), got(x, y, channel));
      return sum / static_cast<double>(places_.size());
    };
    const double from = mean([](double a, double) { return a; });
    const double to = mean([](double, double b) { return b; });
    const double spread = mean([&](double a, double) { return (a - from) * (a - from); });
    const double factor =
        spread > 0 ? mean([&](double a, double b) { return (a - from) * (b - to); }) / spread : 0;
    const double offset = to - factor * from;
    return {factor, std::abs(offset) < 1e-6 * pair_.largest_magnitudes()[channel] ? 0 : offset};
  }

  void try_lines() {
    std::vector<Line> lines(channels_);
    std::vector<std::string> parts;
    for (const int channel : wrong_) {
      const auto [factor, offset] = lines[channel] = line_for(channel);
      std::string value = fmt::format("{:.6g} everywhere", offset);
      if (factor != 0) {
        value = fmt::format(
            "{}{}'s{}", std::abs(factor - 1) < 1e-6 ? "" : fmt::format("{:.6g} times ", factor), names_.truth,
            offset == 0 ? "" : fmt::format(" {} {:.6g}", offset < 0 ? "minus" : "plus", std::abs(offset)));
      }
      parts.push_back(fmt::format("{} is {}", channel_name(channel), value));
    }
    offer(
        [&](int x, int y, int channel) {
          return lines[channel].factor * expected(x, y, channel) + lines[channel].offset;
        },
        most_remainder_of_a_line, "scaled",
        fmt::format("in {}, {}. Look for a wrong or missing constant.", names_.other,
                    joined(parts, ", and ")));
  }

  const FieldPair& pair_;
  const SideNames& names_;
  Size size_;
  int channels_;
  std::vector<std::pair<int, int>> places_;
  /// The channels that differ at those places.
  std::vector<int> wrong_;
  std::optional<Suggestion> best_;
  double best_remainder_ = 1;
};

}  // namespace

std::optional<Suggestion> rearranged(const FieldPair& pair, const SideNames& names) {
  return RearrangementFinder(pair, names).find();
}

}  // namespace gpuduel::app::duel
