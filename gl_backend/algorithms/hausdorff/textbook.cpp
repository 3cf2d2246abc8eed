// One fragment for each point, which tries every target. A reduction then finds the farthest point.
#include <algorithm>

#include "algorithms/hausdorff/job.hpp"
#include "primitives/tree_reduction.hpp"

namespace gpuduel::gl::hausdorff {
namespace {

class EveryPair {
 public:
  EveryPair(Workspace& gpu, Index points, Index targets, Index dimensions)
      : target_count_(targets),
        least_(gpu.ping_pong(squares("squared distances", points))),
        farthest_(gpu, ElementType::f32, points, Reduce::Op::max, by_pairs),
        nearest_(gpu.program("hausdorff/nearest.frag", {{"DIMENSIONS", dimensions}})) {}

  void run(const Texture& points, const Texture& targets, const Box3&) {
    // A shader's loops are limited, so a pass takes one batch of targets.
    const Index batch = std::min(target_count_, max_turns / 2);
    for (Index first = 0; first < target_count_; first += batch) {
      nearest_.draw(
          {.into = least_.back(),
           .textures = {{"points", points}, {"targets", targets}, {"least_so_far", least_.front()}},
           .uniforms = {{"first_target", first}, {"end_target", std::min(first + batch, target_count_)}},
           .turns = batch});
      least_.swap();
    }
    farthest_.run(least_.front());
  }

  float farthest_squared() const { return std::get<float>(farthest_.download()); }

 private:
  Index target_count_;
  PingPong least_;
  TreeReduction farthest_;
  Program nearest_;
};

}  // namespace

Variant textbook() {
  return variant.job<HausdorffJob<EveryPair>>(
      {.name = "textbook", .idea = "a fragment for each point tries every target"});
}

}  // namespace gpuduel::gl::hausdorff
