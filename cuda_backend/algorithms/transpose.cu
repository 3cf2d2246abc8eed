#include <gpuduel/algorithms/transpose.hpp>
#include <gpuduel/cuda.cuh>

#include <algorithm>

#include "primitives/tree_reduction.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {
namespace {

/// Values are only moved, so one kernel serves every type.
using Word = std::uint32_t;

// Textbook: a thread for each value. A warp writes along a row, so it reads down a column: 32 separate
// transactions for 32 values.

__global__ void transpose_values(Grid<const Word> from, Grid<Word> to) {
  if (thread_index() >= Index{to.width} * to.height) return;
  const auto index = static_cast<unsigned>(thread_index());
  const auto x = static_cast<int>(index % to.width);
  const auto y = static_cast<int>(index / to.width);
  to(y, x) = from(x, y);
}

void by_values(Workspace& gpu, Grid<const Word> from, Grid<Word> to) {
  gpu.launch<transpose_values>(thread_per(Index{to.width} * to.height), from, to);
}

// Scatter: each thread starts from a value of the source. Now the reads go along a row, and the writes down a
// column.

__global__ void scatter_values(Grid<const Word> from, Grid<Word> to) {
  if (thread_index() >= Index{from.width} * from.height) return;
  const auto index = static_cast<unsigned>(thread_index());
  const auto x = static_cast<int>(index % from.width);
  const auto y = static_cast<int>(index / from.width);
  to(x, y) = from(y, x);
}

void by_scattering(Workspace& gpu, Grid<const Word> from, Grid<Word> to) {
  gpu.launch<scatter_values>(thread_per(Index{from.width} * from.height), from, to);
}

/// The source's column and row at which this block's tile starts. Blocks are numbered along x only, because
/// a launch has at most 65,535 along y. Neighbouring blocks write neighbouring tiles.
__device__ int2 tile_corner(Grid<const Word> from, int side) {
  const unsigned tiles_down = (from.height + side - 1) / side;
  return {static_cast<int>(blockIdx.x / tiles_down) * side, static_cast<int>(blockIdx.x % tiles_down) * side};
}

Index tile_count(Grid<const Word> from, int side) {
  return ceil_div(from.width, side) * ceil_div(from.height, side);
}

// Tiles: a block turns a tile around in shared memory, so that it both reads and writes along rows. A column
// of a tile 32 words wide lies in one bank, and takes 32 turns to read. One word of padding spreads it over
// all.

constexpr int warps = 8;

template <int padding>
__global__ void transpose_tiles(Grid<const Word> from, Grid<Word> to) {
  __shared__ Word tile[warp_size][warp_size + padding];
  const auto [left, top] = tile_corner(from, warp_size);
  const int lane = lane_index();
#pragma unroll
  for (int turn = 0; turn < warp_size / warps; ++turn) {
    const int y = turn * warps + warp_index();
    if (top + y < from.height && left + lane < from.width) tile[y][lane] = from(top + y, left + lane);
  }
  __syncthreads();
#pragma unroll
  for (int turn = 0; turn < warp_size / warps; ++turn) {
    const int x = turn * warps + warp_index();
    if (top + lane < from.height && left + x < from.width) to(left + x, top + lane) = tile[lane][x];
  }
}

template <int padding>
void by_tiles(Workspace& gpu, Grid<const Word> from, Grid<Word> to) {
  gpu.launch<transpose_tiles<padding>>({.blocks = tile_count(from, warp_size), .threads = warps * warp_size},
                                       from, to);
}

// Tuned: every load and store moves a quad of 16 bytes. A thread turns 4 x 4 values around in its registers,
// and the block does the same with those squares in shared memory.

using Quad = Four<Word>;

constexpr int quads = 16;
constexpr int wide_side = 4 * quads;

__global__ void __launch_bounds__(quads* quads) transpose_wide_tiles(Grid<const Word> from, Grid<Word> to) {
  __shared__ Quad tile[4][quads][quads + 1];
  const auto [left, top] = tile_corner(from, wide_side);
  const int across = static_cast<int>(threadIdx.x % quads);
  const int down = static_cast<int>(threadIdx.x / quads);

  // Past the edges any values will do: they are not stored, or only into a row's padding.
  Quad square[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const int y = std::min(top + 4 * down + i, from.height - 1);
    square[i] = from.row(y).as<Quad>()[std::min(left + 4 * across, from.width - 1) / 4];
  }
#pragma unroll
  for (int i = 0; i < 4; ++i)
    tile[i][across][down] = {{square[0].at[i], square[1].at[i], square[2].at[i], square[3].at[i]}};
  __syncthreads();
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const int y = left + 4 * down + i;
    if (y < to.height && top + 4 * across < to.width)
      to.row(y).as<Quad>()[top / 4 + across] = tile[i][down][across];
  }
}

void by_wide_tiles(Workspace& gpu, Grid<const Word> from, Grid<Word> to) {
  gpu.launch<transpose_wide_tiles>({.blocks = tile_count(from, wide_side), .threads = quads * quads}, from,
                                   to);
}

struct Method {
  void (*launch)(Workspace& gpu, Grid<const Word> from, Grid<Word> to);
  Packing packing;
};

/// A thin grid would leave most of each tile empty, and its columns are nearly contiguous anyway.
Method tuned_method(const AnyArray& grid) {
  return std::min(grid.rows(), grid.columns()) < 12 ? Method{by_values} : Method{by_wide_tiles, rgba};
}

template <class T>
class TransposeJob final : public Job<Transpose> {
 public:
  TransposeJob(Workspace& gpu, const AnyArray& grid, Method method)
      : gpu_(gpu),
        method_(method),
        from_(gpu.input<T>("grid", grid.shape(), method.packing)),
        to_(gpu.output<T>("grid", {grid.columns(), grid.rows()}, method.packing)) {}

  void upload(const Input& input) override { from_.upload(input.grid); }
  void compute() override { method_.launch(gpu_, words(from_.grid()), words(to_.grid())); }
  Output download() override { return {.grid = to_.download()}; }

 private:
  static Grid<Word> words(Grid<T> grid) {
    return {reinterpret_cast<Word*>(grid.data), grid.width, grid.height, grid.pitch};
  }

  Workspace& gpu_;
  Method method_;
  Buffer<T> from_;
  Buffer<T> to_;
};

Variant transpose_by(Method (*method_for)(const AnyArray& grid), const char* name, const char* idea) {
  const auto prepare = [method_for](Workspace& gpu, const Transpose::Input& shapes) {
    return with_32_bit_type(shapes.grid.type(), [&]<class T>(T) -> std::unique_ptr<AnyJob> {
      return std::make_unique<TransposeJob<T>>(gpu, shapes.grid, method_for(shapes.grid));
    });
  };
  return variant.prepared_by<Transpose>({name, idea, {"cuda_backend/algorithms/transpose.cu"}}, prepare);
}

template <auto launch>
Method always(const AnyArray&) {
  return {launch};
}

}  // namespace

void add_transpose(Registry& registry) {
  registry.add(
      transpose_by(always<by_values>, "textbook", "a thread for each value, with uncoalesced reads"));
  registry.add(
      transpose_by(always<by_scattering>, "scatter", "the writes are uncoalesced, and not the reads"));
  registry.add(transpose_by(always<by_tiles<0>>, "bank-conflicts",
                            "coalesced through a shared tile, whose columns share a bank"));
  registry.add(
      transpose_by(always<by_tiles<1>>, "padded", "a word of padding spreads each column over all banks"));
  registry.add(transpose_by(tuned_method, "tuned", "16-byte loads and stores, 4 x 4 values a thread"));
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
