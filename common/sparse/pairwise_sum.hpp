#pragma once

#include <bit>
#include <cstdint>

#include <gpuduel/array.hpp>

namespace gpuduel::sparse {

/// (t₀ + t₁) + (t₂ + t₃)... over `count` terms from `first`, which is the order of `reduce`.
template <class Term>
float pairwise_sum(Index first, Index count, const Term& term) {
  if (count == 0) return 0;
  if (count == 1) return term(first);
  if (count == 2) return term(first) + term(first + 1);
  const auto half = static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(count - 1)));
  return pairwise_sum(first, half, term) + pairwise_sum(first + half, count - half, term);
}

}  // namespace gpuduel::sparse
