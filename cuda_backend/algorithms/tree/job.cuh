// The input and the outputs, which all variants have alike.
#pragma once

#include <gpuduel/algorithms/tree.hpp>

#include "core/plain_job.hpp"
#include "primitives/morton.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::tree {

template <int dimensions, class Builder>
struct TreeJob final : PlainJob<Tree, Workspace> {
  using PlainJob::PlainJob;

  Index count = shapes.points.rows();
  Buffer<float> points = gpu.input<float>("points", {shapes.points.size()});
  TreeBuffers<dimensions> built{gpu, count, Role::output};
  Builder builder{gpu, count};

  void upload(const Input& input) override { points.upload(input.points); }

  void compute() override { builder.build(PointList<dimensions>{points}, built); }

  Output download() override {
    return {.order = built.order.download(),
            .codes = built.codes.download(),
            .children = Array<int>(built.child_words.download().reshaped({count - 1, 2})),
            .boxes = Array<float>(built.box_words.download().reshaped({count - 1, Index{2} * dimensions}))};
  }
};

template <class BuilderIn2d, class BuilderIn3d>
std::unique_ptr<AnyJob> prepare_job(Workspace& gpu, const Tree::Input& shapes) {
  if (shapes.points.columns() == 2) return std::make_unique<TreeJob<2, BuilderIn2d>>(gpu, shapes);
  return std::make_unique<TreeJob<3, BuilderIn3d>>(gpu, shapes);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::tree
