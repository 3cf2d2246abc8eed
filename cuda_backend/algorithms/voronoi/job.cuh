// What every variant uploads and downloads.
#pragma once

#include <gpuduel/algorithms/voronoi.hpp>
#include <gpuduel/cuda.cuh>

#include "algorithms/voronoi/tiles.hpp"
#include "geometry/frame.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::voronoi {

struct Diagram {
  Span<const float2> sites;
  /// The centres of the grid's columns and rows.
  Span<const float> xs;
  Span<const float> ys;
  /// Turns a distance back into the input's units.
  float unscale;
  Grid<std::int32_t> labels;
  Grid<float> distance;
};

/// Every squared distance is below this.
inline constexpr float beyond_reach = 1;

__device__ inline float squared_length(float dx, float dy) { return dx * dx + dy * dy; }

class VoronoiJob : public Job<Voronoi> {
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
    tile_width_ = tile_width_for(placed);
  }

  Output download() override { return {.labels = labels_.download(), .distance = distance_.download()}; }

 protected:
  Diagram diagram() const { return {sites_.span().as<float2>(), xs_, ys_, unscale_, labels_, distance_}; }

  Workspace& gpu_;
  int tile_width_ = square_tile;

 private:
  Buffer<float> sites_;
  Buffer<float> xs_;
  Buffer<float> ys_;
  Buffer<std::int32_t> labels_;
  Buffer<float> distance_;
  float unscale_ = 1;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::voronoi
