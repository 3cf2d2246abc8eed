#include "algorithms/envelope/functions.hpp"

#include <algorithm>

#include <gpuduel/generate.hpp>
#include <gpuduel/reference.hpp>

#include "geometry/frame.hpp"
#include "numerics/extreme.hpp"

namespace gpuduel {
namespace {

/// Fisher and Yates's shuffle, the same on every machine.
void shuffle_rows(std::vector<float>& words, int row_size) {
  constexpr std::uint64_t seed = 2003;
  const auto row = [&](Index number) { return words.begin() + number * row_size; };
  for (Index last = std::ssize(words) / row_size - 1; last > 0; --last) {
    const auto other = static_cast<Index>(random_bits(seed, last) % static_cast<std::uint64_t>(last + 1));
    if (other != last) std::swap_ranges(row(last), row(last + 1), row(other));
  }
}

}  // namespace

Family family_of(const Envelope::Input& input) {
  return input.family == Envelope::Family::distance ? Family::distance : Family::plane;
}

Index rank_of(const Envelope::Input& input) { return input.k.value_or(ceil_div(input.functions.rows(), 2)); }

bool repays_culling(const Envelope::Input& input) {
  // GL counts a level's candidates in floats.
  if (input.functions.rows() > Index{1} << 24) return false;
  // A small grid has too few tiles to fill a device. It needs slices of the functions, if there are enough.
  if (element_count(input.grid.shape()) < Index{1} << 15)
    return input.side == Envelope::Side::level && input.functions.rows() <= 256;
  // A tile that spans the grid's shorter side would drop few functions.
  return std::min(input.grid.width, input.grid.height) >= 32;
}

Bounds bounds_of(const Envelope::Input& input) {
  if (family_of(input) == Family::distance) return bounds_for(input.functions, input.bounds);
  return input.bounds.value_or(Bounds{.x0 = -1, .y0 = -1, .x1 = 1, .y1 = 1});
}

PlacedFunctions::PlacedFunctions(const Envelope::Input& input) {
  const FloatMode same_for_every_caller(Subnormals::flush);
  const int row_size = words_of(family_of(input));
  std::vector<float> words;
  if (family_of(input) == Family::distance) {
    const PlacedGrid placed(input.functions, input.grid, input.bounds);
    words = placed.points.to_vector();
    xs = placed.xs;
    ys = placed.ys;
    unscale = placed.unscale;
  } else {
    const Index columns = input.functions.columns();
    words.resize(input.functions.rows() * row_size);
    for (Index i = 0; i < input.functions.size(); ++i)
      words[i / columns * row_size + i % columns] = static_cast<float>(input.functions[i]);
    const Bounds bounds = bounds_of(input);
    xs = cell_centres(bounds.x0, bounds.x1, input.grid.width);
    ys = cell_centres(bounds.y0, bounds.y1, input.grid.height);
  }
  shuffle_rows(words, row_size);
  functions = std::move(words);
}

Envelope::Output envelope_output(Array<float> field, std::uint64_t least, std::uint64_t greatest,
                                 Index passes) {
  using enum Reduce::Op;
  return {.field = std::move(field),
          .min = std::get<float>(unpack_extreme<float>(least, min)),
          .max = std::get<float>(unpack_extreme<float>(greatest, max)),
          .argmin = std::get<Index>(unpack_extreme<float>(least, argmin)),
          .argmax = std::get<Index>(unpack_extreme<float>(greatest, argmax)),
          .passes = passes};
}

}  // namespace gpuduel
