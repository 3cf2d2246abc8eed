#include "compare/input_lists.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/words.hpp"

namespace gpuduel {
namespace {

constexpr std::size_t most_inputs = 10'000;

Index single_number(const std::string& text) {
  const std::vector<Index> extents = parse_size(text);
  if (extents.size() != 1 || extents.front() < 1)
    throw InputError(fmt::format("a range needs plain numbers from 1 up, not '{}'", text));
  return extents.front();
}

/// FIRST..LAST[:FACTOR], with both ends.
void append_range(const std::string& text, std::vector<std::string>& sizes) {
  const std::size_t dots = text.find("..");
  const std::size_t colon = std::min(text.find(':', dots), text.size());
  const Index first = single_number(text.substr(0, dots));
  const Index last = single_number(text.substr(dots + 2, colon - dots - 2));
  const Index factor = colon == text.size() ? 2 : single_number(text.substr(colon + 1));
  if (first > last) throw InputError(fmt::format("the range '{}' runs backwards", text));
  if (factor < 2) throw InputError(fmt::format("the factor of '{}' must be 2 or more", text));
  for (Index size = first; size<last; size = size> last / factor ? last : size * factor)
    sizes.push_back(std::to_string(size));
  sizes.push_back(std::to_string(last));
}

/// Even steps on a logarithmic scale. A side that ends at a power of two keeps to powers of two.
std::vector<std::string> sizes_between(const std::string& smallest, const std::string& largest) {
  constexpr int steps = 4;
  const std::vector<Index> from = parse_size(smallest);
  const std::vector<Index> to = parse_size(largest);
  std::vector<std::string> sizes;
  for (int step = 0; step <= steps; ++step) {
    std::vector<Index> extents;
    for (std::size_t side = 0; side < to.size(); ++side) {
      const auto start = static_cast<double>(from[std::min(side, from.size() - 1)]);
      const double exponent =
          std::lerp(std::log2(start), std::log2(static_cast<double>(to[side])), 1.0 * step / steps);
      const bool is_binary = std::has_single_bit(static_cast<std::uint64_t>(to[side]));
      extents.push_back(std::llround(std::exp2(is_binary ? std::round(exponent) : exponent)));
    }
    sizes.push_back(fmt::format("{}", fmt::join(extents, "x")));
  }
  return sizes;
}

std::vector<std::string> without_repeats(const std::vector<std::string>& values) {
  std::vector<std::string> kept;
  for (const std::string& value : values) {
    if (std::ranges::find(kept, value) == kept.end()) kept.push_back(value);
  }
  return kept;
}

/// Commas make a list only where they cannot be part of one value, as they are in `--taps 1,2,1`.
std::vector<std::string> list_values(const Algorithm& algorithm, const std::string& option,
                                     const std::string& text) {
  const auto require_value = [&](const std::string& value) {
    std::ignore = algorithm.input_with({{option, value}});
  };
  const auto is_value = [&](const std::string& value) {
    try {
      require_value(value);
      return true;
    } catch (const InputError&) {
      return false;
    }
  };
  std::vector<std::string> values = split(text, ';');
  if (values.size() == 1 && !is_value(text) && is_value(text.substr(0, text.find(','))))
    values = split(text, ',');
  std::ranges::for_each(values, require_value);
  return without_repeats(values);
}

template <class Set>
void multiply(std::vector<InputRequest>& requests, const std::vector<std::string>& values, const Set& set) {
  if (requests.size() * values.size() > most_inputs)
    throw InputError(fmt::format("these lists make more than {} inputs", most_inputs));
  std::vector<InputRequest> product;
  for (const InputRequest& request : requests) {
    for (const std::string& value : values) set(product.emplace_back(request), value);
  }
  requests = std::move(product);
}

bool reads_standard_input(const InputRequest& request) {
  return std::ranges::count(request.files, "-") > 0 ||
         std::ranges::any_of(request.named_files, [](const auto& file) { return file.second == "-"; });
}

}  // namespace

std::vector<std::string> list_sizes(const std::string& text, const Presets& presets) {
  if (text == "auto") return without_repeats(sizes_between(presets.quick.size, presets.full.size));
  std::vector<std::string> sizes;
  try {
    for (const std::string& item : split(text, ',')) {
      if (item.find("..") != std::string::npos) {
        append_range(item, sizes);
      } else {
        sizes.push_back(fmt::format("{}", fmt::join(parse_size(item), "x")));
      }
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("--sizes: {}", error.what()));
  }
  return without_repeats(sizes);
}

std::vector<InputRequest> unroll(const Algorithm& algorithm, const InputRequest& request,
                                 const std::optional<std::string>& sizes) {
  std::vector<InputRequest> requests{request};
  for (const auto& option : request.options) {
    multiply(requests, list_values(algorithm, option.first, option.second),
             [&](InputRequest& each, const std::string& value) { each.options[option.first] = value; });
  }
  if (request.pattern) {
    const std::vector<std::string> patterns = without_repeats(split(*request.pattern, ','));
    for (const std::string& pattern : patterns) {
      if (std::ranges::count(algorithm.patterns, pattern) == 0) {
        throw InputError(
            fmt::format("--pattern: '{}' is not one of {}", pattern, fmt::join(algorithm.patterns, ", ")));
      }
    }
    multiply(requests, patterns, [](InputRequest& each, const std::string& value) { each.pattern = value; });
  }
  if (sizes) {
    multiply(requests, list_sizes(*sizes, algorithm.presets),
             [](InputRequest& each, const std::string& value) { each.size = value; });
  }
  if (requests.size() > 1 && reads_standard_input(request))
    throw InputError("standard input can be read only once, so a list of values needs a file");
  return requests;
}

}  // namespace gpuduel
