// Lets a kernel record a value beside the one that it must have, on the simulator and on a GPU.
#pragma once

#include <gpuduel/cuda.cuh>

#include "both_ways.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

constexpr int threads = 64;
constexpr int most_observations = 80;

/// Each thread writes to its own part.
struct Log {
  Span<Observation> all;
  int used = 0;

  template <class T>
  __device__ void add(unsigned line, T got, std::type_identity_t<T> expected) {
    const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    Observation seen{line, thread, 0, 0};
    memcpy(&seen.got, &got, sizeof(T));
    memcpy(&seen.expected, &expected, sizeof(T));
    all[thread * most_observations + used++] = seen;
  }
};

#define EXPECT(got, expected) log.add(__LINE__, got, expected)

/// Keeps the compiler from working the answer out itself.
template <class T>
__device__ T live(T value) {
  const volatile T copy = value;
  return copy;
}

template <auto kernel, class... Arguments>
void observe(Workspace& gpu, std::vector<Observation>& seen, const Launch& launch,
             const Arguments&... arguments) {
  const Buffer<Observation> log = gpu.scratch<Observation>("log", {threads * most_observations});
  gpu.launch<kernel>(launch, Log{log}, arguments...);
  for (const Observation& observation : gpu.read(log.span())) {
    if (observation.line != poison_word) seen.push_back(observation);
  }
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
