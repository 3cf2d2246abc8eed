// Kernels that do nothing but meet one of the GPU's ceilings.
#include "runtime/probes.hpp"

#include <bit>

#include <gpuduel/cuda.cuh>

namespace gpuduel::cuda::inline on_gpu {
namespace {

constexpr int threads = 256;
constexpr int loads_in_flight = 8;
constexpr int chains = 16;
constexpr int turns = 4096;

__global__ void read_all(Span<const uint4> from, Span<unsigned> never_written) {
  const Index first = Index{blockIdx.x} * threads * loads_in_flight + threadIdx.x;
  unsigned bits = 0;
#pragma unroll
  for (Index load = 0; load < loads_in_flight; ++load) {
    const uint4 words = from[first + load * threads];
    bits |= words.x | words.y | words.z | words.w;
  }
  if (bits == 0) never_written[0] = bits;
}

/// An odd multiplier permutes a power of two of places.
__global__ void scatter_all(Span<unsigned> to) {
  const auto index = static_cast<unsigned>(thread_index());
  to[index * 2654435761U & (to.size - 1)] = index;
}

__global__ void multiply_and_add(Span<float> never_written, float factor) {
  float values[chains];
#pragma unroll
  for (int chain = 0; chain < chains; ++chain) values[chain] = static_cast<float>(threadIdx.x + chain);
#pragma unroll 16
  for (int turn = 0; turn < turns; ++turn) {
#pragma unroll
    for (float& value : values) value = fmaf(value, factor, 0.5F);
  }
  float sum = 0;
#pragma unroll
  for (const float value : values) sum += value;
  if (sum < 0) never_written[0] = sum;
}

template <class T>
auto shared_scratch(Workspace& gpu, Index count) {
  return std::make_shared<Buffer<T>>(gpu.scratch<T>("probe", {count}));
}

/// Far more than any cache, and still a small part of the free memory.
Index probe_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
  return static_cast<Index>(std::bit_floor(std::min(free / 4, std::size_t{1} << 30)));
}

Probe copy_probe(Workspace& gpu) {
  const Index count = probe_bytes() / 4;
  const auto from = shared_scratch<unsigned>(gpu, count);
  const auto to = shared_scratch<unsigned>(gpu, count);
  return {.amount = 8.0 * static_cast<double>(count),
          .run = [&gpu, from, to] { gpu.copy(to->span(), *from); }};
}

Probe scatter_probe(Workspace& gpu) {
  const auto to = shared_scratch<unsigned>(gpu, probe_bytes() / 16);
  return {.amount = static_cast<double>(to->size()),
          .run = [&gpu, to] { gpu.launch<scatter_all>(thread_per(to->size()), *to); }};
}

Probe arithmetic_probe(Workspace& gpu) {
  const auto sink = shared_scratch<float>(gpu, 1);
  const Index blocks = Index{gpu.multiprocessors()} * 48;
  return {.amount = 2.0 * static_cast<double>(blocks) * threads * chains * turns,
          .run = [&gpu, sink, blocks] {
            gpu.launch<multiply_and_add>({.blocks = blocks, .threads = threads}, *sink, 0.999F);
          }};
}

}  // namespace

Probe read_probe(Workspace& gpu, Index bytes) {
  constexpr Index vectors_per_block = Index{threads} * loads_in_flight;
  const Index blocks = ceil_div(bytes / Index{sizeof(uint4)}, vectors_per_block);
  const auto from = shared_scratch<uint4>(gpu, blocks * vectors_per_block);
  const auto sink = shared_scratch<unsigned>(gpu, 1);
  return {.amount = static_cast<double>(from->size() * sizeof(uint4)), .run = [&gpu, from, sink, blocks] {
            gpu.launch<read_all>({.blocks = blocks, .threads = threads}, *from, *sink);
          }};
}

Probe make_probe(Ceiling ceiling, Workspace& gpu) {
  switch (ceiling) {
    case Ceiling::read: return read_probe(gpu, 2 * probe_bytes());
    case Ceiling::copy: return copy_probe(gpu);
    case Ceiling::scatter: return scatter_probe(gpu);
    case Ceiling::arithmetic: break;
  }
  return arithmetic_probe(gpu);
}

}  // namespace gpuduel::cuda::inline on_gpu
