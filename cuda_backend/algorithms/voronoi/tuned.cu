// A block takes a tile, and its cells try only the few sites that could be nearest to one of them.
#include <algorithm>
#include <memory>

#include "algorithms/voronoi/job.cuh"
#include "algorithms/voronoi/many_sites.cuh"
#include "primitives/reduction.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::voronoi {
namespace {

constexpr int tile_threads = 128;
constexpr int cells_per_thread = cells_in_tile / tile_threads;
constexpr int batch_size = 2048;

/// The box around a tile's cell centres. Rounding keeps order, so these two bound every cell's rounded
/// distance exactly, and culling needs no safety margin.
struct Box {
  float2 low;
  float2 high;

  __device__ float nearest(float2 site) const {
    return squared_length(fmaxf(fmaxf(low.x - site.x, site.x - high.x), 0),
                          fmaxf(fmaxf(low.y - site.y, site.y - high.y), 0));
  }
  __device__ float farthest(float2 site) const {
    return squared_length(fmaxf(site.x - low.x, high.x - site.x), fmaxf(site.y - low.y, high.y - site.y));
  }
};

struct Least {
  static constexpr float identity = beyond_reach;
  __device__ float operator()(float a, float b) const { return fminf(a, b); }
};

/// No cell of the box is farther than this from its nearest site.
__device__ float worst_distance(const Box& box, Span<const float2> sites) {
  float least = beyond_reach;
#pragma unroll 8
  for (Index site = threadIdx.x; site < sites.size; site += tile_threads)
    least = fminf(least, box.farthest(sites[site]));
  return reduce_block(Least{}, least);
}

template <int width>
__global__ void __launch_bounds__(tile_threads) label_tiles(Diagram diagram, int tiles_across) {
  constexpr int height = cells_in_tile / width;
  __shared__ int candidates[batch_size];
  __shared__ int candidate_count;

  const int left = blockIdx.x % tiles_across * width;
  const int top = blockIdx.x / tiles_across * height;
  const auto x_of = [&](int column) { return diagram.xs[min(column, diagram.labels.width - 1)]; };
  const auto y_of = [&](int row) { return diagram.ys[min(row, diagram.labels.height - 1)]; };
  const Box box{{x_of(left), y_of(top)}, {x_of(left + width - 1), y_of(top + height - 1)}};
  const float limit = worst_distance(box, diagram.sites);

  // A thread has a short column of cells. The distance's bits lie above the site's number, so one comparison
  // also settles ties, whatever order the candidates come in.
  const int column = left + threadIdx.x % width;
  const int first_row = top + threadIdx.x / width * cells_per_thread;
  const float x = x_of(column);
  float ys[cells_per_thread];
  std::uint64_t best[cells_per_thread];
#pragma unroll
  for (int cell = 0; cell < cells_per_thread; ++cell) {
    ys[cell] = y_of(first_row + cell);
    best[cell] = ~std::uint64_t{0};
  }

  for (Index batch = 0; batch < diagram.sites.size; batch += batch_size) {
    __syncthreads();
    if (threadIdx.x == 0) candidate_count = 0;
    __syncthreads();
    const Span<const float2> sites =
        diagram.sites.subspan(batch, std::min<Index>(batch_size, diagram.sites.size - batch));
#pragma unroll 8
    for (int site = threadIdx.x; site < sites.size; site += tile_threads) {
      if (box.nearest(sites[site]) <= limit) candidates[atomicAdd(&candidate_count, 1)] = site;
    }
    __syncthreads();

    for (int i = 0; i < candidate_count; ++i) {
      const float2 point = sites[candidates[i]];
      const auto label = static_cast<std::uint32_t>(batch + candidates[i]);
#pragma unroll
      for (int cell = 0; cell < cells_per_thread; ++cell) {
        const std::uint64_t bits = __float_as_uint(squared_length(x - point.x, ys[cell] - point.y));
        best[cell] = std::min(best[cell], bits << 32 | label);
      }
    }
  }

#pragma unroll
  for (int cell = 0; cell < cells_per_thread; ++cell) {
    if (column >= diagram.labels.width || first_row + cell >= diagram.labels.height) break;
    diagram.labels(first_row + cell, column) = static_cast<std::int32_t>(best[cell]);
    diagram.distance(first_row + cell, column) = sqrtf(__uint_as_float(best[cell] >> 32)) * diagram.unscale;
  }
}

class Tuned final : public VoronoiJob {
 public:
  using VoronoiJob::VoronoiJob;

  void compute() override {
    switch (tile_width_) {
      case narrow_tile: label<narrow_tile>(); break;
      case wide_tile: label<wide_tile>(); break;
      default: label<square_tile>();
    }
  }

 private:
  template <int width>
  void label() const {
    const Diagram whole = diagram();
    const Index across = ceil_div(whole.xs.size, width);
    const Index down = ceil_div(whole.ys.size, cells_in_tile / width);
    gpu_.launch<label_tiles<width>>({.blocks = across * down, .threads = tile_threads}, whole, across);
  }
};

}  // namespace

Variant tuned() {
  return variant.prepared_by<Voronoi>(
      {.name = "tuned", .idea = "each tile culls the sites into shared memory"},
      [](Workspace& gpu, const Voronoi::Input& shapes) -> std::unique_ptr<AnyJob> {
        if (shapes.points.rows() > most_unsorted_sites(shapes.grid))
          return std::make_unique<ManySites>(gpu, shapes);
        return std::make_unique<Tuned>(gpu, shapes);
      });
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::voronoi
