#include <gpuduel/algorithms/convolve.hpp>
#include <gpuduel/cuda.cuh>

#include <algorithm>

#include "algorithms/convolve/list_texture.cuh"
#include "primitives/tree_reduction.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {
namespace {

/// A kernel's parameters lie in constant memory, which hands one tap to a whole warp at once.
struct Filter {
  float taps[Convolve::max_taps];
  int radius;
  bool clamps;

  template <class Values>
  __device__ float value_at(const Values& values, Index index) const {
    if (index >= 0 && index < values.size) return values[index];
    return clamps ? values[index < 0 ? 0 : values.size - 1] : 0;
  }
};

// Textbook: a thread for each output, which reads all its neighbours from global memory. Two more kernels
// differ from it only in the kind of memory that they read.

template <class Taps, class Values>
__device__ void convolve_one(const Filter& filter, const Taps& taps, const Values& values, Span<float> sums) {
  const Index i = thread_index();
  if (i >= sums.size) return;
  float sum = 0;
  for (int j = 0; j <= 2 * filter.radius; ++j)
    sum += taps[j] * filter.value_at(values, i + filter.radius - j);
  sums[i] = sum;
}

__global__ void convolve_values(const __grid_constant__ Filter filter, Span<const float> values,
                                Span<float> sums) {
  convolve_one(filter, filter.taps, values, sums);
}

__global__ void convolve_by_global_taps(const __grid_constant__ Filter filter, Span<const float> taps,
                                        Span<const float> values, Span<float> sums) {
  convolve_one(filter, taps, values, sums);
}

__global__ void convolve_texture(const __grid_constant__ Filter filter, Texels values, Span<float> sums) {
  convolve_one(filter, filter.taps, values, sums);
}

// Tuned: a block loads its tile and a halo once, and each thread slides a window over them. Everything moves
// in quads of four values.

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

class ConvolveJob : public Job<Convolve> {
 public:
  ConvolveJob(Workspace& gpu, const Input& shapes)
      : gpu_(gpu),
        filter_{.radius = static_cast<int>(shapes.taps.size() / 2),
                .clamps = shapes.boundary == Convolve::Boundary::clamp},
        values_(gpu.input<float>("values", {shapes.values.size()}, rgba)),
        sums_(gpu.output<float>("values", {shapes.values.size()}, rgba)) {
    std::ranges::copy(shapes.taps, filter_.taps);
  }

  void upload(const Input& input) override { values_.upload(input.values); }
  Output download() override { return {.values = sums_.download()}; }

 protected:
  Workspace& gpu_;
  Filter filter_;
  Buffer<float> values_;
  Buffer<float> sums_;
};

struct Textbook final : ConvolveJob {
  using ConvolveJob::ConvolveJob;

  void compute() override { gpu_.launch<convolve_values>(thread_per(sums_.size()), filter_, values_, sums_); }
};

class GlobalTaps final : public ConvolveJob {
 public:
  GlobalTaps(Workspace& gpu, const Input& shapes)
      : ConvolveJob(gpu, shapes), taps_(gpu.input<float>("taps", {std::ssize(shapes.taps)})) {
    taps_.upload(Array<float>(shapes.taps));
  }

  void compute() override {
    gpu_.launch<convolve_by_global_taps>(thread_per(sums_.size()), filter_, taps_, values_, sums_);
  }

 private:
  Buffer<float> taps_;
};

class ThroughTexture final : public ConvolveJob {
 public:
  ThroughTexture(Workspace& gpu, const Input& shapes) : ConvolveJob(gpu, shapes), texture_(values_.span()) {}

  void compute() override {
    gpu_.launch<convolve_texture>(thread_per(sums_.size()), filter_, texture_.texels(), sums_);
  }

 private:
  ListTexture texture_;
};

struct Tuned final : ConvolveJob {
  using ConvolveJob::ConvolveJob;

  /// Large tiles would leave most of the GPU idle on a short list.
  void compute() override {
    const bool fills_the_gpu = sums_.size() >= Index{8192} * gpu_.multiprocessors();
    fills_the_gpu ? launch<4>() : launch<1>();
  }

  template <int quads_per_thread>
  void launch() {
    const Span<Quad> sums = sums_.span().as<Quad>();
    gpu_.launch<convolve_tiles<quads_per_thread>>(
        {.blocks = ceil_div(sums.size, threads * quads_per_thread), .threads = threads}, filter_, values_,
        sums);
  }
};

}  // namespace

void add_convolve(Registry& registry) {
  const std::vector<std::string> sources{"cuda_backend/algorithms/convolve.cu"};
  registry.add(variant.job<Textbook>({"textbook", "a thread for each output", sources}));
  registry.add(
      variant.job<GlobalTaps>({"global-taps", "the taps lie in global, not constant, memory", sources}));
  registry.add(
      variant.job<ThroughTexture>({"texture",
                                   "the texture units read the values",
                                   {sources.front(), "cuda_backend/algorithms/convolve/list_texture.cuh"}}));
  registry.add(
      variant.job<Tuned>({"tuned", "shared tiles with halos, and a sliding window of registers", sources}));
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
