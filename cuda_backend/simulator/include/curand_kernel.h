// cuRAND's device API for XORWOW (Marsaglia, 2003), its default generator, and for Philox. The constants are
// cuRAND's, so that a seed gives the words that it gives on a GPU.
#pragma once

#include <array>
#include <cstdint>

#include "cuda_runtime.h"

namespace gpuduel::simulator {

using XorshiftWords = std::array<std::uint32_t, 5>;

inline XorshiftWords xorshift_step(XorshiftWords words) {
  const std::uint32_t oldest = words[0] ^ words[0] >> 2;
  return {words[1], words[2], words[3], words[4], words[4] ^ words[4] << 4 ^ oldest ^ oldest << 1};
}

/// The words after `count` × 2^`doublings` steps.
XorshiftWords xorshift_jump(XorshiftWords words, std::uint64_t count, int doublings);

std::uint32_t philox_word(std::uint64_t seed, std::uint64_t sequence, std::uint64_t position);

/// Normal values come in pairs, and the second waits here for the next call.
template <class T>
struct SpareNormal {
  bool is_there;
  T value;

  template <class MakePair>
  T take(MakePair make_pair) {
    is_there = !is_there;
    if (!is_there) return value;
    const auto pair = make_pair();
    value = pair.y;
    return pair.x;
  }
};

/// 53 bits from two words, in (0, 1].
inline double fine_fraction(std::uint64_t low, std::uint64_t high) {
  return static_cast<double>(low ^ high << 21) * 0x1p-53 + 0x1p-54;
}

/// Box and Muller's transform of two uniform values.
template <class Pair, class T>
Pair normal_pair(T for_radius, T turns) {
  const T radius = std::sqrt(-2 * std::log(for_radius));
  return {radius * static_cast<T>(sinpi(2.0 * turns)), radius * static_cast<T>(cospi(2.0 * turns))};
}

}  // namespace gpuduel::simulator

// NOLINTBEGIN(readability-identifier-naming): CUDA's names
inline namespace simulated_cuda {

struct curandStateXORWOW {
  gpuduel::simulator::XorshiftWords words;
  std::uint32_t counter;
  gpuduel::simulator::SpareNormal<float> spare;
  gpuduel::simulator::SpareNormal<double> spare_double;
};

struct curandStatePhilox4_32_10 {
  std::uint64_t seed, sequence, position;
  gpuduel::simulator::SpareNormal<float> spare;
  gpuduel::simulator::SpareNormal<double> spare_double;
};

using curandState = curandStateXORWOW;
using curandState_t = curandStateXORWOW;
using curandStateXORWOW_t = curandStateXORWOW;
using curandStatePhilox4_32_10_t = curandStatePhilox4_32_10;

enum curandStatus { CURAND_STATUS_SUCCESS };
using curandStatus_t = curandStatus;

inline void skipahead(unsigned long long words, curandState* state) {
  state->words = gpuduel::simulator::xorshift_jump(state->words, words, 0);
  state->counter += 362437U * static_cast<std::uint32_t>(words);
}
inline void skipahead_sequence(unsigned long long sequences, curandState* state) {
  state->words = gpuduel::simulator::xorshift_jump(state->words, sequences, 67);
}
inline void curand_init(unsigned long long seed, unsigned long long sequence, unsigned long long offset,
                        curandState* state) {
  const std::uint32_t low = (static_cast<std::uint32_t>(seed) ^ 0xaad26b49U) * 1099087573U;
  const std::uint32_t high = (static_cast<std::uint32_t>(seed >> 32) ^ 0xf7dcefddU) * 2591861531U;
  curandState seeded{
      {123456789U + low, 362436069U ^ low, 521288629U + high, 88675123U ^ high, 5783321U + low},
      6615241U + low + high,
      {},
      {}};
  skipahead_sequence(sequence, &seeded);
  skipahead(offset, &seeded);
  *state = seeded;
}
inline unsigned curand(curandState* state) {
  state->words = gpuduel::simulator::xorshift_step(state->words);
  state->counter += 362437U;
  return state->words[4] + state->counter;
}

inline void skipahead(unsigned long long words, curandStatePhilox4_32_10* state) { state->position += words; }
inline void skipahead_sequence(unsigned long long sequences, curandStatePhilox4_32_10* state) {
  state->sequence += sequences;
}
inline void curand_init(unsigned long long seed, unsigned long long sequence, unsigned long long offset,
                        curandStatePhilox4_32_10* state) {
  *state = {seed, sequence, offset, {}, {}};
}
inline unsigned curand(curandStatePhilox4_32_10* state) {
  return gpuduel::simulator::philox_word(state->seed, state->sequence, state->position++);
}
inline uint4 curand4(curandStatePhilox4_32_10* state) {
  return {curand(state), curand(state), curand(state), curand(state)};
}

template <class State>
float curand_uniform(State* state) {
  return static_cast<float>(curand(state)) * 0x1p-32F + 0x1p-33F;
}
inline float4 curand_uniform4(curandStatePhilox4_32_10* state) {
  return {curand_uniform(state), curand_uniform(state), curand_uniform(state), curand_uniform(state)};
}
inline double curand_uniform_double(curandState* state) {
  const unsigned low = curand(state);
  return gpuduel::simulator::fine_fraction(low, curand(state));
}
inline double curand_uniform_double(curandStatePhilox4_32_10* state) {
  return (curand(state) + 1.0) * 0x1p-32;
}

template <class State>
float2 curand_normal2(State* state) {
  const float first = curand_uniform(state);
  return gpuduel::simulator::normal_pair<float2>(first, curand_uniform(state));
}
template <class State>
double2 curand_normal2_double(State* state) {
  using gpuduel::simulator::fine_fraction;
  const uint4 words{curand(state), curand(state), curand(state), curand(state)};
  return gpuduel::simulator::normal_pair<double2>(fine_fraction(words.x, words.y),
                                                  fine_fraction(words.z, words.w));
}
inline float4 curand_normal4(curandStatePhilox4_32_10* state) {
  const float2 first = curand_normal2(state);
  const float2 second = curand_normal2(state);
  return {first.x, first.y, second.x, second.y};
}
template <class State>
float curand_normal(State* state) {
  return state->spare.take([&] { return curand_normal2(state); });
}
template <class State>
double curand_normal_double(State* state) {
  return state->spare_double.take([&] { return curand_normal2_double(state); });
}
template <class State>
float curand_log_normal(State* state, float mean, float deviation) {
  return std::exp(mean + deviation * curand_normal(state));
}
template <class State>
double curand_log_normal_double(State* state, double mean, double deviation) {
  return std::exp(mean + deviation * curand_normal_double(state));
}

}  // namespace simulated_cuda
// NOLINTEND(readability-identifier-naming)
