// Kernels with which gibbs_kernels_test.cpp tries the generator.
#include <gpuduel/cuda.cuh>

#include "algorithms/gibbs/gamma.cuh"
#include "gibbs_kernels.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {
namespace {

__global__ void write_words(RandomWords counter, std::uint64_t seed, Span<RandomWords> to) {
  to[0] = philox(counter, seed);
}

__global__ void write_gammas(float shape, float rate, Span<GammaDraw> to) {
  const auto index = static_cast<std::uint32_t>(thread_index());
  if (index < to.size) to[index] = draw_gamma(shape, rate, {index}, 1);
}

RandomWords words(gpuduel::Workspace& workspace, RandomWords counter, std::uint64_t seed) {
  auto& gpu = dynamic_cast<Workspace&>(workspace);
  const Buffer<RandomWords> result = gpu.output<RandomWords>("words", {1});
  gpu.launch<write_words>({.blocks = 1, .threads = 1}, counter, seed, result);
  return gpu.read(result.span())[0];
}

Array<float> gammas(gpuduel::Workspace& workspace, float shape, float rate, Index count) {
  auto& gpu = dynamic_cast<Workspace&>(workspace);
  const Buffer<float> result = gpu.output<float>("draws", {2 * count});
  gpu.launch<write_gammas>(thread_per(count), shape, rate, result.span().as<GammaDraw>());
  return result.download();
}

}  // namespace

Generator generator() { return {.words = words, .gammas = gammas}; }

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
