// Both backends find a min, max, argmin or argmax as the least of 64-bit words: a value's winning key above
// its index, so that a tie goes to the lowest index.
#pragma once

#include <gpuduel/algorithms/reduce.hpp>

#include "numerics/ordered_key.hpp"

namespace gpuduel {

constexpr bool seeks_largest(Reduce::Op op) { return op == Reduce::Op::max || op == Reduce::Op::argmax; }

template <class T>
Scalar unpack_extreme(std::uint64_t winner, Reduce::Op op) {
  if (op == Reduce::Op::argmin || op == Reduce::Op::argmax) return static_cast<Index>(winner & 0xffffffffU);
  return value_of_winning_key<T>(static_cast<Key>(winner >> 32), seeks_largest(op));
}

}  // namespace gpuduel
