// Sums whose terms are shared out, among the threads of a block or among blocks. The parts are added in a
// fixed order, so that the bits repeat.
#pragma once

#include <algorithm>
#include <bit>
#include <optional>

#include "algorithms/matmul/job.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul {

/// For `count` items: the least power of two that is enough, but at most `most`.
inline Index power_of_two_for(Index count, Index most) {
  return static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(std::min(count, most))));
}

__device__ inline void add_to(Quad& sum, Quad addend) {
#pragma unroll
  for (int i = 0; i < 4; ++i) sum.at[i] += addend.at[i];
}

/// Adds up the sums of the threads that differ only in y, for the one with y = 0. The block's height must be
/// a power of two, and it needs shared memory for all its sums.
template <int count>
__device__ void add_along_y(Quad (&sums)[count]) {
  const unsigned threads = blockDim.x * blockDim.y * blockDim.z;
  const unsigned me = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const Span<Quad> handed_over{dynamic_shared<Quad>(), count * threads};
  for (unsigned half = blockDim.y / 2; half > 0; half /= 2) {
    if (half <= threadIdx.y && threadIdx.y < 2 * half) {
#pragma unroll
      for (int i = 0; i < count; ++i) handed_over[i * threads + me] = sums[i];
    }
    __syncthreads();
    if (threadIdx.y < half) {
#pragma unroll
      for (int i = 0; i < count; ++i) add_to(sums[i], handed_over[i * threads + me + half * blockDim.x]);
    }
  }
}

inline constexpr int parts_at_once = 8;

/// Threads take quads of the product by x, and share out the parts by y.
static __global__ void add_parts(Span<const Quad> parts, Span<Quad> product) {
  const Index quad = thread_index();
  const Index step = blockDim.y * product.size;
  Quad sum[1] = {};
  if (quad < product.size) {
    for (Index first = threadIdx.y * product.size + quad; first < parts.size; first += parts_at_once * step) {
      Quad loaded[parts_at_once] = {};
#pragma unroll
      for (int i = 0; i < parts_at_once; ++i) {
        if (first + i * step < parts.size) loaded[i] = parts[first + i * step];
      }
#pragma unroll
      for (const Quad& part : loaded) add_to(sum[0], part);
    }
  }
  add_along_y(sum);
  if (quad < product.size && threadIdx.y == 0) product[quad] = sum[0];
}

/// Where a product has too few tiles to fill the GPU, several blocks share the terms of each. The blocks at y
/// write the y-th of some products that follow each other in memory.
class Parts {
 public:
  Parts(Workspace& gpu, Grid<float> product, Index terms, Index terms_each)
      : gpu_(gpu), product_(product), terms_each_(terms_each), count_(ceil_div(terms, terms_each)) {
    if (count_ > 1) memory_ = gpu.scratch<float>("parts", {count_ * product.height * product.pitch});
  }

  Index count() const { return count_; }
  int terms_each() const { return static_cast<int>(terms_each_); }

  /// An only part is the product itself.
  Grid<float> first() const {
    return {memory_ ? memory_->data() : product_.data, product_.width, product_.height, product_.pitch};
  }

  void add_up() const {
    if (!memory_) return;
    constexpr Index threads = 256;
    const Span<Quad> product = Span<float>{product_.data, product_.height * product_.pitch}.as<Quad>();
    const Index sharing = power_of_two_for(ceil_div(count_, parts_at_once), warp_size);
    gpu_.launch<add_parts>({.blocks = ceil_div(product.size, threads / sharing),
                            .threads = {threads / sharing, sharing},
                            .shared_bytes = threads * sizeof(Quad)},
                           memory_->span().as<Quad>(), product);
  }

 private:
  Workspace& gpu_;
  Grid<float> product_;
  Index terms_each_;
  Index count_;
  std::optional<Buffer<float>> memory_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul
