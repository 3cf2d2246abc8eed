// A block loads its tile and a halo once, and each thread slides a window over them. Everything moves in
// quads of four values.
#include <gpuduel/algorithms/convolve.hpp>
#include <gpuduel/cuda.cuh>

#include "algorithms/convolve/filter.cuh"
#include "core/plain_job.hpp"
#include "primitives/four.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::convolve {

using Quad = Four<float>;

constexpr int threads = 128;
constexpr int widest_halo = ceil_div(Convolve::max_taps / 2, 4);
static_assert(2 * widest_halo <= threads);

__device__ Quad quad_at(const Filter& filter, Span<const float> values, Index quad) {
  if (quad >= 0 && quad < values.size / 4) return values.as<Quad>()[quad];
  Quad at_edge;
#pragma unroll
  for (int i = 0; i < 4; ++i) at_edge.at[i] = filter.value_at(values, 4 * quad + i);
  return at_edge;
}

/// Applies the four taps that reach from `low` to `high`, which lie `step` and `step + 1` quads to the right.
__device__ void add_taps(const Filter& filter, int step, const Quad& low, const Quad& high, Quad& sums) {
#pragma unroll
  for (int shift = 3; shift >= 0; --shift) {
    const int j = filter.radius - (4 * step + shift);
    // A tap of 0 would not do in place of this: it turns an infinity into NaN.
    if (j < 0 || j > 2 * filter.radius) continue;
#pragma unroll
    for (int i = 0; i < 4; ++i)
      sums.at[i] += filter.taps[j] * (i + shift < 4 ? low : high).at[(i + shift) % 4];
  }
}

template <int quads_per_thread>
__global__ void __launch_bounds__(threads)
    convolve_tiles(const __grid_constant__ Filter filter, Span<const float> values, Span<Quad> sums) {
  constexpr int tile_quads = threads * quads_per_thread;
  __shared__ Quad tile[tile_quads + 2 * widest_halo];
  const int left_halo = (filter.radius + 3) / 4;
  const int right_halo = filter.radius / 4 + 1;
  const int thread = static_cast<int>(threadIdx.x);
  const Index first = Index{blockIdx.x} * tile_quads + thread;
  Quad* const mine = tile + widest_halo + thread;

  // All loads are under way before the first is needed.
  Quad loaded[quads_per_thread];
#pragma unroll
  for (int q = 0; q < quads_per_thread; ++q) loaded[q] = quad_at(filter, values, first + q * threads);
  if (thread < left_halo + right_halo) {
    const int offset = thread < left_halo ? -left_halo : tile_quads - left_halo;
    mine[offset] = quad_at(filter, values, first + offset);
  }
#pragma unroll
  for (int q = 0; q < quads_per_thread; ++q) mine[q * threads] = loaded[q];
  __syncthreads();

  // Taps rise, so the window slides to the left.
  Quad high[quads_per_thread];
  Quad results[quads_per_thread] = {};
#pragma unroll
  for (int q = 0; q < quads_per_thread; ++q) high[q] = mine[q * threads + right_halo];
  for (int step = right_halo - 1; step >= -left_halo; --step) {
#pragma unroll
    for (int q = 0; q < quads_per_thread; ++q) {
      const Quad low = mine[q * threads + step];
      add_taps(filter, step, low, high[q], results[q]);
      high[q] = low;
    }
  }
#pragma unroll
  for (int q = 0; q < quads_per_thread; ++q) {
    if (first + q * threads < sums.size) sums[first + q * threads] = results[q];
  }
}

struct Tuned final : PlainJob<Convolve, Workspace> {
  using PlainJob::PlainJob;

  Filter filter = filter_of(shapes);
  Buffer<float> values = gpu.input<float>("values", {shapes.values.size()}, rgba);
  Buffer<float> sums = gpu.output<float>("values", {shapes.values.size()}, rgba);

  void upload(const Input& input) override { values.upload(input.values); }

  void compute() override {
    // Large tiles would leave most of the GPU idle on a short list.
    const bool fills_the_gpu = sums.size() >= Index{8192} * gpu.multiprocessors();
    fills_the_gpu ? launch<4>() : launch<1>();
  }

  Output download() override { return {.values = sums.download()}; }

  template <int quads_per_thread>
  void launch() {
    const Span<Quad> quads = sums.span().as<Quad>();
    gpu.launch<convolve_tiles<quads_per_thread>>(
        {.blocks = ceil_div(quads.size, threads * quads_per_thread), .threads = threads}, filter, values,
        quads);
  }
};

Variant tuned() {
  return variant.job<Tuned>({"tuned", "shared tiles with halos, and a sliding window of registers"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::convolve
