// The two grids of a transpose, in blocks of `side` x `side` values.
#pragma once

#include <gpuduel/algorithms/transpose.hpp>
#include <gpuduel/gl.hpp>

#include <algorithm>

#include "core/plain_job.hpp"
#include "primitives/matrix.hpp"

namespace gpuduel::gl::transpose {

template <int side>
struct Grids : PlainJob<Transpose, Workspace> {
  using PlainJob::PlainJob;

  /// A grid with a side longer than any texture's is kept as a list.
  bool folded = std::ranges::max(shapes.grid.shape()) > gpu.max_side();
  Matrix from{gpu, Role::input, spec(shapes.grid.shape())};
  Matrix to{gpu, Role::output, spec({shapes.grid.columns(), shapes.grid.rows()})};

  void upload(const Input& input) final { from.upload(input.grid); }
  Output download() final { return {.grid = to.download()}; }

  /// Values are only moved, so one shader serves every type, as bits.
  TextureSpec spec(const Shape& shape) const {
    return {.name = "grid",
            .type = shapes.grid.type(),
            .shape = shape,
            .packing = {side, side},
            .as_bits = true,
            .folded = folded};
  }
};

}  // namespace gpuduel::gl::transpose
