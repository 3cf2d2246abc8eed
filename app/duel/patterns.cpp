#include "duel/patterns.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "core/count_and_noun.hpp"
#include "results/wording.hpp"

namespace gpuduel::app::duel {
namespace {

struct Texel {
  int x = 0;
  int y = 0;
};

template <class IsChosen>
std::vector<Texel> texels_where(const FieldPair& pair, const IsChosen& is_chosen) {
  const Size size = pair.field().size;
  const int channels = pair.field().format.channels;
  std::vector<Texel> texels;
  for (Index texel = 0; texel < size.texels(); ++texel) {
    bool is_any = false;
    for (int channel = 0; channel < channels; ++channel)
      is_any = is_any || is_chosen(texel * channels + channel);
    if (is_any)
      texels.push_back({static_cast<int>(texel % size.width), static_cast<int>(texel / size.width)});
  }
  return texels;
}

std::vector<Texel> differing_texels(const FieldPair& pair) {
  return texels_where(pair, [&](Index i) { return pair.differs_at(i); });
}

/// How wide a frame holds all these texels, if it is narrow enough to be called the border. Otherwise 0.
int border_holding(const std::vector<Texel>& texels, Size size) {
  // A side of one or two texels has no inside, so it does not count.
  const auto depth = [](int place, int side) {
    return side > 2 ? std::min(place, side - 1 - place) + 1 : side + (1 << 20);
  };
  int width = 0;
  for (const Texel& texel : texels)
    width = std::max(width, std::min(depth(texel.x, size.width), depth(texel.y, size.height)));
  const int shorter =
      std::min(size.width > 2 ? size.width : size.height, size.height > 2 ? size.height : size.width);
  return 2 * width < shorter && width <= std::max(3, shorter / 8) ? width : 0;
}

/// The rows, or the columns, in which most texels differ.
std::vector<bool> full_lines(const std::vector<Texel>& texels, int Texel::* place, int lines, int length) {
  std::vector<int> counts(lines);
  for (const Texel& texel : texels) ++counts[texel.*place];
  std::vector<bool> is_full(lines);
  for (int line = 0; line < lines; ++line) is_full[line] = length >= 4 && counts[line] >= 0.8 * length;
  return is_full;
}

/// Whether they come in two runs or more, away from the ends.
bool are_stripes(const std::vector<bool>& is_full) {
  int runs = 0;
  for (std::size_t line = 1; line + 1 < is_full.size(); ++line)
    runs += is_full[line] && !is_full[line - 1] ? 1 : 0;
  return runs >= 2;
}

/// Whether they lie apart. A patch may only be the part of the field where something happens.
bool are_apart(const std::vector<Texel>& texels) {
  std::set<std::pair<int, int>> all;
  for (const auto& [x, y] : texels) all.emplace(x, y);
  const auto is_alone = [&](const Texel& texel) {
    return !all.contains({texel.x + 1, texel.y}) && !all.contains({texel.x, texel.y + 1});
  };
  return 2 * std::ranges::count_if(texels, is_alone) >= std::ssize(texels);
}

}  // namespace

std::string channel_name(Index channel) { return {"rgba"[channel]}; }

std::string extent_of(const FieldPair& pair) {
  const std::vector<Texel> texels = differing_texels(pair);
  const Size size = pair.field().size;
  std::vector<std::string> channels(pair.field().format.channels);
  for (Index i = 0; i < pair.got().size(); ++i) {
    if (pair.differs_at(i)) channels[i % channels.size()] = channel_name(i % std::ssize(channels));
  }
  const auto [left, right] = std::ranges::minmax(texels, {}, &Texel::x);
  const Size box{right.x - left.x + 1, texels.back().y - texels.front().y + 1};
  return fmt::format("{} of {} texels differ, in {}{}", texels.size(), size.texels(), joined(channels),
                     2 * box.texels() > size.texels()
                         ? ""
                         : fmt::format(", all within x {} to {} and y {} to {}", left.x, right.x,
                                       texels.front().y, texels.back().y));
}

std::optional<Suggestion> missing_values(const FieldPair& pair, const SideNames& names) {
  const auto is_unwritten = [&](Index i) { return pair.is_unwritten_at(i); };
  const Size size = pair.field().size;
  if (const std::vector<Texel> unwritten = texels_where(pair, is_unwritten); !unwritten.empty()) {
    return Suggestion{
        "unwritten",
        fmt::format("the kernel leaves {} unwritten, in whole or in part{}. A shader writes every "
                    "channel of every "
                    "texel, and here out has {} to a texel ({}).",
                    count_and_noun(std::ssize(unwritten), "texel"),
                    border_holding(unwritten, size) > 0 ? ", only on the border" : "",
                    pair.field().format.channels, name_of(pair.field().format))};
  }
  for (const bool of_other : {true, false}) {
    const Array<float>& values = of_other ? pair.got() : pair.expected();
    const auto count =
        texels_where(pair, [&](Index i) { return pair.differs_at(i) && !std::isfinite(values[i]); }).size();
    if (count == 0) continue;
    return Suggestion{
        "not-finite",
        fmt::format("only {} gives NaN or infinity, in {} texels. GLSL leaves pow of a negative number, sqrt "
                    "below 0 and normalize of 0 undefined, so a driver may give what CUDA does not.",
                    of_other ? names.other : names.truth, count)};
  }
  return {};
}

std::optional<Suggestion> only_on_the_border(const FieldPair& pair) {
  const int width = border_holding(differing_texels(pair), pair.field().size);
  if (width == 0) return {};
  return Suggestion{
      "border",
      fmt::format("they differ only on the border, {} texel{} deep, so look at wrapping: what a read "
                  "outside the field gives.",
                  width, width == 1 ? "" : "s")};
}

std::optional<Suggestion> scattered(const FieldPair& pair) {
  const std::vector<Texel> texels = differing_texels(pair);
  const Size size = pair.field().size;
  const std::vector<bool> columns = full_lines(texels, &Texel::x, size.width, size.height);
  const std::vector<bool> rows = full_lines(texels, &Texel::y, size.height, size.width);
  const auto in_lines =
      std::ranges::count_if(texels, [&](const Texel& texel) { return columns[texel.x] || rows[texel.y]; });
  if ((are_stripes(columns) || are_stripes(rows)) && in_lines == std::ssize(texels) &&
      10 * in_lines < 9 * size.texels()) {
    return Suggestion{
        "stripes",
        "only some whole rows or columns differ. Coordinates that are off by half a texel lie on the edges "
        "between texels, and round either way: a centre is (x + 0.5) / width. If the stripes are 16 apart, "
        "look at the edges of blocks."};
  }
  if (100 * std::ssize(texels) > size.texels() || !are_apart(texels)) return {};
  return Suggestion{
      "isolated",
      "only a few texels differ. A comparison, a floor or a nearest sample may fall the other way there, "
      "after a difference in the last bit."};
}

}  // namespace gpuduel::app::duel
