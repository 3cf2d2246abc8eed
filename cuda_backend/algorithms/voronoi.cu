#include <gpuduel/algorithms/voronoi.hpp>
#include <gpuduel/cuda.cuh>

#include "geometry/frame.hpp"
#include "primitives/reduction.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {
namespace {

struct Diagram {
  Span<const float2> sites;
  Span<const float> xs;
  Span<const float> ys;
  float unscale;
  Grid<std::int32_t> labels;
  Grid<float> distance;
};

/// Every squared distance is below this.
constexpr float beyond_reach = 1;

__device__ float squared_length(float dx, float dy) { return dx * dx + dy * dy; }

// Textbook: one thread for each cell, which tries every site.

__global__ void label_cells(Diagram diagram) {
  const int row = thread_index() / diagram.labels.width;
  const int column = thread_index() % diagram.labels.width;
  if (row >= diagram.labels.height) return;

  const float x = diagram.xs[column];
  const float y = diagram.ys[row];
  float least = beyond_reach;
  int nearest = 0;
  for (int site = 0; site < diagram.sites.size; ++site) {
    const float2 point = diagram.sites[site];
    const float squared = squared_length(x - point.x, y - point.y);
    if (squared < least) {
      least = squared;
      nearest = site;
    }
  }
  diagram.labels(row, column) = nearest;
  diagram.distance(row, column) = sqrtf(least) * diagram.unscale;
}

// Tuned: a block takes a tile, and its cells try only the few sites that could be nearest to one of them.

constexpr int tile_side = 32;
constexpr int tile_threads = 128;
constexpr int cells_per_thread = tile_side * tile_side / tile_threads;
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

__global__ void __launch_bounds__(tile_threads) label_tiles(Diagram diagram, int tiles_across) {
  __shared__ int candidates[batch_size];
  __shared__ int candidate_count;

  const int left = blockIdx.x % tiles_across * tile_side;
  const int top = blockIdx.x / tiles_across * tile_side;
  const auto x_of = [&](int column) { return diagram.xs[min(column, diagram.labels.width - 1)]; };
  const auto y_of = [&](int row) { return diagram.ys[min(row, diagram.labels.height - 1)]; };
  const Box box{{x_of(left), y_of(top)}, {x_of(left + tile_side - 1), y_of(top + tile_side - 1)}};
  const float limit = worst_distance(box, diagram.sites);

  // A thread has a short column of cells. The distance's bits lie above the site's number, so one comparison
  // also settles ties, whatever order the candidates come in.
  const int column = left + lane_index();
  const int first_row = top + warp_index() * cells_per_thread;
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

void launch_cells(Workspace& gpu, const Diagram& diagram) {
  gpu.launch<label_cells>(thread_per(diagram.xs.size * diagram.ys.size), diagram);
}

void launch_tiles(Workspace& gpu, const Diagram& diagram) {
  const Index across = ceil_div(diagram.xs.size, tile_side);
  gpu.launch<label_tiles>({.blocks = across * ceil_div(diagram.ys.size, tile_side), .threads = tile_threads},
                          diagram, across);
}

template <void (*launch)(Workspace&, const Diagram&)>
class VoronoiJob final : public Job<Voronoi> {
 public:
  VoronoiJob(Workspace& gpu, const Input& shapes)
      : gpu_(gpu),
        sites_(gpu.input<float>("points", {shapes.points.size()})),
        xs_(gpu.input<float>("column centres", {shapes.grid.width})),
        ys_(gpu.input<float>("row centres", {shapes.grid.height})),
        labels_(gpu.output<std::int32_t>("labels", shapes.grid.shape())),
        distance_(gpu.output<float>("distance", shapes.grid.shape())) {}

  void upload(const Input& input) override {
    const PlacedGrid placed(input.points, input.grid, input.bounds);
    sites_.upload(placed.points);
    xs_.upload(placed.xs);
    ys_.upload(placed.ys);
    unscale_ = placed.unscale;
  }

  void compute() override {
    launch(gpu_, {sites_.span().as<float2>(), xs_, ys_, unscale_, labels_, distance_});
  }
  Output download() override { return {.labels = labels_.download(), .distance = distance_.download()}; }

 private:
  Workspace& gpu_;
  Buffer<float> sites_;
  Buffer<float> xs_;
  Buffer<float> ys_;
  Buffer<std::int32_t> labels_;
  Buffer<float> distance_;
  float unscale_ = 1;
};

}  // namespace

void add_voronoi(Registry& registry) {
  const std::vector<std::string> sources{"cuda_backend/algorithms/voronoi.cu"};
  registry.add(variant.job<VoronoiJob<launch_cells>>(
      {"textbook", "a thread for each cell tries every site", sources}));
  registry.add(variant.job<VoronoiJob<launch_tiles>>(
      {"tuned", "each tile culls the sites into shared memory", sources}));
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
