// What the contracts of scan and summed-area share: sums that are exact, or nearly, to judge others by.
#pragma once

#include <cmath>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <gpuduel/error.hpp>
#include <gpuduel/verdict.hpp>

#include "core/host_memory.hpp"
#include "numerics/rounding.hpp"

namespace gpuduel {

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
