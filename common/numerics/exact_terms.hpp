// Terms for the exact cases of sums and products; docs/equality.md says what each kind shows.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <gpuduel/array.hpp>

namespace gpuduel {

/// A float holds every whole number up to 2^24, so no order of additions rounds while the sizes of whole
/// terms add up to less. Half of that is left to methods that split a term, or that add first and subtract
/// later.
inline constexpr Index exact_total = Index{1} << 23;

/// Case 0 is made of small_terms, and case 1 of wide_terms.
inline constexpr std::array exact_case_names{"small whole numbers", "a few values of 13 to 20 bits"};
inline constexpr int exact_case_count = exact_case_names.size();

/// Whole numbers from 1 to 8 that add up to `total` at most. None is negative, so lost terms cannot cancel. A
/// list longer than `total` has zeros between them, but not at its ends.
std::vector<float> small_terms(Index count, Index total, std::uint64_t seed);

/// Zeros, and up to `most` odd numbers of 13 to 20 bits, with either sign. Each eight add up to less than
/// 2^21.
std::vector<float> wide_terms(Index count, Index most, std::uint64_t seed);

/// 1 or -1.
float random_sign(std::uint64_t seed, Index position);

/// The terms of exact case 0 or 1 of a sum.
Array<float> exact_terms(const Shape& shape, int number);

}  // namespace gpuduel
