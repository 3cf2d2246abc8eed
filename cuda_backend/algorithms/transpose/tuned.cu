#include <gpuduel/algorithms/transpose.hpp>
#include <gpuduel/cuda.cuh>

#include <algorithm>
#include <memory>

#include "algorithms/transpose/tiles.cuh"
#include "core/plain_job.hpp"
#include "primitives/four.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::transpose {

constexpr int quads = 16;
constexpr int wide_side = 4 * quads;

/// Every load and store moves a quad of 16 bytes. A thread turns 4 x 4 values around in its registers, and
/// the block does the same with those squares in shared memory.
template <class T>
__global__ void __launch_bounds__(quads* quads) transpose_wide_tiles(Grid<const T> from, Grid<T> to) {
  __shared__ Four<T> tile[4][quads][quads + 1];
  const auto [left, top] = tile_corner(from.height, wide_side);
  const int across = static_cast<int>(threadIdx.x % quads);
  const int down = static_cast<int>(threadIdx.x / quads);

  // Past the edges any values will do: they are not stored, or only into a row's padding.
  Four<T> square[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const int y = std::min(top + 4 * down + i, from.height - 1);
    square[i] = from.row(y).template as<Four<T>>()[std::min(left + 4 * across, from.width - 1) / 4];
  }
#pragma unroll
  for (int i = 0; i < 4; ++i)
    tile[i][across][down] = {{square[0].at[i], square[1].at[i], square[2].at[i], square[3].at[i]}};
  __syncthreads();
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const int y = left + 4 * down + i;
    if (y < to.height && top + 4 * across < to.width)
      to.row(y).template as<Four<T>>()[top / 4 + across] = tile[i][down][across];
  }
}

template <class T>
struct Tuned final : PlainJob<Transpose, Workspace> {
  using PlainJob::PlainJob;

  Buffer<T> from = gpu.input<T>("grid", shapes.grid.shape(), rgba);
  Buffer<T> to = gpu.output<T>("grid", {shapes.grid.columns(), shapes.grid.rows()}, rgba);

  void upload(const Input& input) override { from.upload(input.grid); }

  void compute() override {
    gpu.launch<transpose_wide_tiles<T>>(
        {.blocks = tile_count(shapes.grid, wide_side), .threads = quads * quads}, from, to);
  }

  Output download() override { return {.grid = to.download()}; }
};

Variant textbook();

/// A thin grid would leave most of each tile empty, and its columns are nearly contiguous anyway.
static std::unique_ptr<AnyJob> prepare_tuned(Workspace& gpu, const Transpose::Input& shapes) {
  if (std::min(shapes.grid.rows(), shapes.grid.columns()) < 12) return textbook().prepare(gpu, shapes);
  return with_32_bit_type(shapes.grid.type(), [&]<class T>(T) -> std::unique_ptr<AnyJob> {
    return std::make_unique<Tuned<T>>(gpu, shapes);
  });
}

Variant tuned() {
  return variant.prepared_by<Transpose>({"tuned", "16-byte loads and stores, 4 x 4 values a thread"},
                                        prepare_tuned);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::transpose
