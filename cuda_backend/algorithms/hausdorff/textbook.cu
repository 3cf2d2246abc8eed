// One thread for each point, which tries every target. A reduction then finds the farthest point.
#include "algorithms/hausdorff/job.cuh"
#include "primitives/tree_reduction.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::hausdorff {
namespace {

template <class Point>
__global__ void find_nearest(Span<const Point> points, Span<const Point> targets, Span<float> squared) {
  if (thread_index() >= points.size) return;
  const Point point = points[thread_index()];
  float least = beyond_reach;
  for (Index target = 0; target < targets.size; ++target)
    least = fminf(least, squared_distance(point, targets[target]));
  squared[thread_index()] = least;
}

class EveryPair {
 public:
  EveryPair(Workspace& gpu, Index points, Index, Index dimensions)
      : gpu_(gpu),
        dimensions_(dimensions),
        squared_(gpu.scratch<float>("squared distances", {points})),
        farthest_(gpu, points, {Reduce::Op::max}) {}

  void run(Span<const float> points, Span<const float> targets, const Box3&) {
    const Launch threads = thread_per(squared_.size());
    if (dimensions_ == 3) {
      gpu_.launch<find_nearest<float4>>(threads, points.as<float4>(), targets.as<float4>(), squared_);
    } else {
      gpu_.launch<find_nearest<float2>>(threads, points.as<float2>(), targets.as<float2>(), squared_);
    }
    farthest_.run(squared_);
  }

  float farthest_squared() const { return std::get<float>(farthest_.download()); }

 private:
  Workspace& gpu_;
  Index dimensions_;
  Buffer<float> squared_;
  TreeReduction<Extreme<float>> farthest_;
};

}  // namespace

Variant textbook() {
  return variant.job<HausdorffJob<EveryPair>>(
      {.name = "textbook", .idea = "a thread for each point tries every target"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::hausdorff
