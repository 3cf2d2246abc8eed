// What the contracts of scan and summed-area share: the order of their references, and sums that are exact,
// or nearly, to judge others by.
#pragma once

#include <cmath>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <gpuduel/error.hpp>
#include <gpuduel/verdict.hpp>

#include "core/host_memory.hpp"
#include "numerics/rounding.hpp"

namespace gpuduel {

/// Turns each column of a grid `width` wide into its running sums. The first k values fall into blocks by k's
/// binary digits. Each block is added up in pairs, as by `reduce`, and the blocks are added largest first.
inline void scan_columns(std::span<float> grid, Index width) {
  const Index height = width == 0 ? 0 : std::ssize(grid) / width;
  // Rows count from 1 here, and row 0 is zeros. Adding those flushes a subnormal, as on the GPUs.
  const auto add_row = [&](Index from, Index to) {
    for (Index x = 0; x < width; ++x)
      grid[(to - 1) * width + x] += from == 0 ? 0 : grid[(from - 1) * width + x];
  };
  // Row k becomes the total of the last block of the first k, and then takes in what lies before that block.
  for (Index k = 1; k <= height; ++k) {
    for (Index half = 1; (k & half) == 0; half *= 2) add_row(k - half, k);
  }
  for (Index k = 1; k <= height; ++k) add_row(k & (k - 1), k);
}

/// Holds any sum of 32-bit values: exactly for integers, and for floats with 29 bits to spare.
template <class T>
using WideSum = std::conditional_t<std::is_same_v<T, float>, double,
                                   std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>;

/// A sum of floats, with what its error bound needs.
struct BoundedSum {
  double value = 0;
  double sizes = 0;
  Index count = 0;

  BoundedSum() = default;
  explicit BoundedSum(float term) : value(term), sizes(std::isfinite(term) ? std::abs(term) : 0), count(1) {}

  void operator+=(const BoundedSum& more) {
    value += more.value;
    sizes += more.sizes;
    count += more.count;
  }
};

/// Collects the sums that an output should hold, and turns into its judge.
class SumBounds {
 public:
  explicit SumBounds(Index count) {
    require_host_memory(16 * static_cast<double>(count), "checking the sums");
    sums_.reserve(count);
    bounds_.reserve(count);
  }

  /// No term of the sum may be rounded more than `depth` times.
  void add(const BoundedSum& sum, Index depth) {
    sums_.push_back(sum.value);
    bounds_.push_back(std::isnan(sum.value) ? 0 : sum_error_bound(sum.sizes, depth, sum.count));
  }

  template <class Output>
  auto judge(const char* name, AnyArray Output::* member, const Shape& shape) && {
    return [name, member, sums = Array<double>(shape, std::move(sums_)),
            bounds = Array<double>(std::move(bounds_))](const Output& output) {
      return compare_within(name, sums, bounds.values(), output.*member);
    };
  }

 private:
  std::vector<double> sums_;
  std::vector<double> bounds_;
};

/// For `validate_guessed_type`.
template <class T>
void refuse_wrapping(WideSum<T> sum) {
  if constexpr (std::is_integral_v<T>) {
    if (std::in_range<T>(sum)) return;
    const std::string type(name_of(element_type_of<T>));
    throw InputError("a sum reaches " + std::to_string(sum) + ", which does not fit " + type +
                     "; add --type f32 to sum as floats, or --type " + type + " to let it wrap");
  }
}

}  // namespace gpuduel
