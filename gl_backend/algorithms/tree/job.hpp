// The input and the outputs, which both variants have alike.
#pragma once

#include <algorithm>
#include <vector>

#include <gpuduel/algorithms/tree.hpp>

#include "core/plain_job.hpp"
#include "primitives/tree_lists.hpp"

namespace gpuduel::gl::tree {

/// Cuts each run of `from` values to `to`, or pads it with zeros.
template <class T>
std::vector<T> with_runs_resized(const Array<T>& values, Index from, Index to) {
  std::vector<T> resized(values.size() / from * to);
  for (Index run = 0; run < values.size() / from; ++run)
    std::copy_n(&values[run * from], std::min(from, to), &resized[run * to]);
  return resized;
}

struct TreeJob : PlainJob<Tree, Workspace> {
  using PlainJob::PlainJob;

  Index count = shapes.points.rows();
  Index dimensions = shapes.points.columns();
  int channels = channels_for(dimensions);
  Texture points = gpu.input(point_list("points", count, channels));

  void upload(const Input& input) final {
    points.upload(Array<float>(with_runs_resized(input.points, dimensions, channels)));
  }

  Output output_from(const Texture& order, const Texture& codes, const Texture& nodes,
                     const Texture& boxes) const {
    return {.order = order.download<std::uint32_t>(),
            .codes = codes.download<std::uint32_t>(),
            .children = {{count - 1, 2}, with_runs_resized(nodes.download<std::int32_t>(), 4, 2)},
            .boxes = {{count - 1, 2 * dimensions},
                      with_runs_resized(boxes.download<float>(), channels, dimensions)}};
  }
};

}  // namespace gpuduel::gl::tree
