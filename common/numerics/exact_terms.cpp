#include "numerics/exact_terms.hpp"

#include <algorithm>

#include <gpuduel/generate.hpp>

namespace gpuduel {
namespace {

/// Zeros, and one `term(run, random bits)` in each of up to `most` equal runs. The first and the last lie at
/// the ends of the list, where terms are most often lost.
template <class Term>
std::vector<float> spread_terms(Index count, Index most, std::uint64_t seed, const Term& term) {
  std::vector<float> terms(count);
  const Index run_length = ceil_div(count, most);
  for (Index run = 0, first = 0; first < count; ++run, first += run_length) {
    const std::uint64_t bits = random_bits(seed, run);
    Index position = first + (run == 0 ? 0 : static_cast<Index>(bits >> 32) % run_length);
    if (first + run_length >= count) position = count - 1;
    terms[position] = term(run, static_cast<std::uint32_t>(bits));
  }
  return terms;
}

}  // namespace

std::vector<float> small_terms(Index count, Index total, std::uint64_t seed) {
  const Index largest = std::clamp<Index>(total / std::max<Index>(count, 1), 1, 8);
  return spread_terms(count, total, seed, [largest](Index, std::uint32_t bits) {
    return static_cast<float>(1 + bits % largest);
  });
}

std::vector<float> wide_terms(Index count, Index most, std::uint64_t seed) {
  return spread_terms(count, most, seed, [](Index run, std::uint32_t bits) {
    const std::uint32_t top_bit = 1U << (19 - run % 8);
    const auto size = static_cast<float>(top_bit | bits % top_bit | 1U);
    return bits >> 31 == 0 ? size : -size;
  });
}

float random_sign(std::uint64_t seed, Index position) {
  return random_bits(seed, position) >> 63 == 0 ? 1 : -1;
}

Array<float> exact_terms(const Shape& shape, int number) {
  const Index count = element_count(shape);
  return {shape, number == 0 ? small_terms(count, exact_total, 1) : wide_terms(count, 32, 1)};
}

}  // namespace gpuduel
