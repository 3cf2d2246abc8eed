// One thread for each point, which tries every target. A reduction then finds the farthest point.
#include "algorithms/hausdorff/job.cuh"
#include "primitives/tree_reduction.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::hausdorff {
namespace {

__global__ void find_nearest(Points points, Points targets, Span<float> squared) {
  if (thread_index() >= points.size) return;
  const float2 point = points[thread_index()];
  float least = beyond_reach;
  for (Index target = 0; target < targets.size; ++target)
    least = fminf(least, squared_distance(point, targets[target]));
  squared[thread_index()] = least;
}

class EveryPair {
 public:
  EveryPair(Workspace& gpu, Index points, Index)
      : gpu_(gpu),
        squared_(gpu.scratch<float>("squared distances", {points})),
        farthest_(gpu, points, {Reduce::Op::max}) {}

  void run(Span<const float> points, Span<const float> targets, const Bounds&) {
    gpu_.launch<find_nearest>(thread_per(squared_.size()), points.as<float2>(), targets.as<float2>(),
                              squared_);
    farthest_.run(squared_);
  }

  float farthest_squared() const { return std::get<float>(farthest_.download()); }

 private:
  Workspace& gpu_;
  Buffer<float> squared_;
  TreeReduction<Extreme<float>> farthest_;
};

}  // namespace

Variant textbook() {
  return variant.job<HausdorffJob<EveryPair>>(
      {.name = "textbook", .idea = "a thread for each point tries every target"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::hausdorff
