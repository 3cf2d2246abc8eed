#include <vector>

#include "curand_kernel.h"
#include "numerics/philox.hpp"

namespace gpuduel::simulator {
namespace {

/// A step is linear in the state's 160 bits, so any number of steps is known by what each bit alone becomes.
struct Jump {
  std::array<XorshiftWords, 160> images;

  XorshiftWords operator()(const XorshiftWords& words) const {
    XorshiftWords result{};
    for (int word = 0; word < 5; ++word) {
      for (std::uint32_t bits = words[word]; bits != 0; bits &= bits - 1) {
        const XorshiftWords& image = images[32 * word + std::countr_zero(bits)];
        for (int i = 0; i < 5; ++i) result[i] ^= image[i];
      }
    }
    return result;
  }
};

/// Jumps of 1, 2, 4... steps, as far as the last sequence.
std::vector<Jump> make_jumps() {
  std::vector<Jump> jumps(67 + 64);
  for (int bit = 0; bit < 160; ++bit) {
    XorshiftWords alone{};
    alone[bit / 32] = 1U << bit % 32;
    jumps[0].images[bit] = xorshift_step(alone);
  }
  for (std::size_t i = 1; i < jumps.size(); ++i) {
    for (int bit = 0; bit < 160; ++bit) jumps[i].images[bit] = jumps[i - 1](jumps[i - 1].images[bit]);
  }
  return jumps;
}

}  // namespace

XorshiftWords xorshift_jump(XorshiftWords words, std::uint64_t count, int doublings) {
  static const std::vector<Jump> jumps = make_jumps();
  for (; count != 0; count &= count - 1) words = jumps[doublings + std::countr_zero(count)](words);
  return words;
}

std::uint32_t philox_word(std::uint64_t seed, std::uint64_t sequence, std::uint64_t position) {
  const auto counter = std::bit_cast<RandomWords>(std::array{position / 4, sequence});
  return philox(counter, seed)[position % 4];
}

}  // namespace gpuduel::simulator
