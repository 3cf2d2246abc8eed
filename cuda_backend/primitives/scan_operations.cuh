// The operations of a scan. Each lifts a Value to a Partial of 32 bits, combines two Partials, and lowers a
// result to a Value.
#pragma once

#include <gpuduel/algorithms/scan.hpp>
#include <gpuduel/cuda.cuh>

#include "numerics/ordered_key.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

/// Integers wrap.
template <class T>
struct Add {
  using Value = T;
  using Partial = std::conditional_t<std::is_integral_v<T>, std::uint32_t, T>;
  static constexpr Partial identity = 0;

  __device__ Partial lift(T value) const { return static_cast<Partial>(value); }
  __device__ Partial operator()(Partial a, Partial b) const { return a + b; }
  __device__ T lower(Partial sum) const { return static_cast<T>(sum); }
};

/// min, or with `largest` max.
template <class T>
struct Best {
  using Value = T;
  using Partial = Key;

  bool largest;
  Key identity = winning_key(sure_loser<T>(largest), largest);

  __device__ Key lift(T value) const { return winning_key(value, largest); }
  __device__ Key operator()(Key a, Key b) const { return a < b ? a : b; }
  __device__ T lower(Key winner) const { return value_of_winning_key<T>(winner, largest); }
};

/// Calls `make` with the operation that an input asks for, and returns its job.
template <class Make>
std::unique_ptr<AnyJob> with_operation(const Scan::Input& input, const Make& make) {
  return with_32_bit_type(input.values.type(), [&]<class T>(T) -> std::unique_ptr<AnyJob> {
    if (input.op == Scan::Op::sum) return make(Add<T>{});
    return make(Best<T>{.largest = input.op == Scan::Op::max});
  });
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
