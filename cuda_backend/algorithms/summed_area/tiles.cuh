// A summed-area table in one pass. A tile in shared memory is scanned down its columns and then along its
// rows, one thread to a line, and each line looks back through the tiles before it in its own direction.
#pragma once

#include "algorithms/summed_area/line_trees.cuh"
#include "primitives/stretch.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::summed_area {

/// Powers of two, as the order of primitives/sum_tree.cuh needs.
struct TableTiles {
  static constexpr int width = 128;
  static constexpr int height = 64;
  static constexpr int threads = 128;
  /// On one multiprocessor, as far as shared memory allows.
  static constexpr int resident = 6;
  /// A block asks the L2 cache for the tile this many tickets ahead.
  static constexpr unsigned lead = 64;
};

/// A tile in shared memory. Its rows are an odd number of fours apart, so that threads which walk along
/// neighbouring rows use different banks.
template <class Sum, class Tiles>
struct TableTile {
  static constexpr int fours = Tiles::width / 4;

  Four<Sum> rows[Tiles::height][fours + 1];

  __device__ Sum& at(int y, int x) { return reinterpret_cast<Sum*>(rows[y])[x]; }

  /// Shares out the fours that lie in the grid, so that a warp's are side by side.
  template <class Visit>
  __device__ static void for_own_fours(Grid<const Sum> grid, int top, int left, const Visit& visit) {
    const int x = static_cast<int>(threadIdx.x) % fours;
    const int height = min(Tiles::height, grid.height - top);
    if (left + 4 * x >= grid.width) return;
#pragma unroll 8
    for (int y = static_cast<int>(threadIdx.x) / fours; y < height; y += Tiles::threads / fours) visit(y, x);
  }

  __device__ static void prefetch(Grid<const Sum> grid, int top, int left) {
    constexpr int cache_lines = Tiles::width / cache_line_words;
    for (auto i = static_cast<int>(threadIdx.x); i < cache_lines * Tiles::height; i += Tiles::threads) {
      const int y = top + i / cache_lines;
      const int x = left + i % cache_lines * cache_line_words;
      if (y < grid.height && x < grid.width) prefetch_to_l2(grid(y, x));
    }
  }

  /// What lies outside the grid stays unset: a scan carries nothing backwards, so it does no harm.
  __device__ void load(Grid<const Sum> grid, int top, int left) {
    may_be_unwritten(rows);
    for_own_fours(grid, top, left, [&](int y, int x) {
      __pipeline_memcpy_async(&rows[y][x], &grid(top + y, left + 4 * x), sizeof(Four<Sum>));
    });
    __pipeline_commit();
    __pipeline_wait_prior(0);
  }

  __device__ void store(Grid<Sum> table, int top, int left) const {
    for_own_fours(table, top, left, [&](int y, int x) {
      table.row(top + y).template as<Four<Sum>>()[left / 4 + x] = rows[y][x];
    });
  }

  /// `look_back` turns the column's total into its ends.
  template <class LookBack>
  __device__ void scan_column(int x, const LookBack& look_back) {
    constexpr Add<Sum> add{};
    const ThreadTree<Add<Sum>, Tiles::height / 4> column(
        add, [&](int i) { return tree_of_four(add, down_from(4 * i, x)).total(); });
    column.hand_down(look_back(column.total()), [&](int i, Ends<Sum> ends) {
      const Four<Sum> scanned = scan_four(add, down_from(4 * i, x), ends);
#pragma unroll
      for (int y = 0; y < 4; ++y) at(4 * i + y, x) = scanned.at[y];
    });
  }

  template <class LookBack>
  __device__ void scan_row(int y, const LookBack& look_back) {
    constexpr Add<Sum> add{};
    const ThreadTree<Add<Sum>, fours> row(add, [&](int x) { return tree_of_four(add, rows[y][x]).total(); });
    row.hand_down(look_back(row.total()),
                  [&](int x, Ends<Sum> ends) { rows[y][x] = scan_four(add, rows[y][x], ends); });
  }

  __device__ Four<Sum> down_from(int y, int x) {
    return {{at(y, x), at(y + 1, x), at(y + 2, x), at(y + 3, x)}};
  }
};

template <class Sum, class Tiles>
__global__ void __launch_bounds__(Tiles::threads, Tiles::resident)
    sum_tiles(Grid<const Sum> grid, Grid<Sum> table, Span<unsigned> tickets, LineTrees along_rows,
              LineTrees down_columns) {
  auto& tile = *dynamic_shared<TableTile<Sum, Tiles>>();
  const unsigned ticket = take_ticket(tickets);
  const unsigned across = ticket % along_rows.tiles;
  const unsigned down = ticket / along_rows.tiles;
  const int left = static_cast<int>(across) * Tiles::width;
  const int top = static_cast<int>(down) * Tiles::height;
  const int line = static_cast<int>(threadIdx.x);

  if (const unsigned later = ticket + Tiles::lead; Tiles::lead > 0 && later < gridDim.x)
    tile.prefetch(grid, later / along_rows.tiles * Tiles::height, later % along_rows.tiles * Tiles::width);
  tile.load(grid, top, left);
  __syncthreads();
  if (line < Tiles::width && left + line < grid.width)
    tile.scan_column(line, [&](Sum total) { return down_columns.look_back(left + line, down, total); });
  __syncthreads();
  if (line < Tiles::height && top + line < grid.height)
    tile.scan_row(line, [&](Sum total) { return along_rows.look_back(top + line, across, total); });
  __syncthreads();
  tile.store(table, top, left);
}

/// Rows must start on 16-byte borders.
template <class Sum, class Tiles = TableTiles>
class SinglePassTable {
 public:
  static constexpr Packing packing = rgba;

  SinglePassTable(Workspace& gpu, Index height, Index width)
      : gpu_(gpu),
        across_(ceil_div(width, Tiles::width)),
        down_(ceil_div(height, Tiles::height)),
        row_slots_(LineTrees::slot_count(height, across_)),
        column_slots_(LineTrees::slot_count(width, down_)),
        memory_(gpu.scratch<std::uint64_t>("look-back", {ticket_slots + row_slots_ + column_slots_})) {}

  void run(Grid<const Sum> grid, Grid<Sum> table) const {
    const Span<std::uint64_t> memory = memory_;
    gpu_.fill_bytes(memory);
    gpu_.launch<sum_tiles<Sum, Tiles>>(
        {.blocks = across_ * down_, .threads = Tiles::threads, .shared_bytes = sizeof(TableTile<Sum, Tiles>)},
        grid, table, memory.as<unsigned>(),
        LineTrees{memory.subspan(ticket_slots, row_slots_), grid.height, static_cast<unsigned>(across_)},
        LineTrees{memory.subspan(ticket_slots + row_slots_, column_slots_), grid.width,
                  static_cast<unsigned>(down_)});
  }

 private:
  static constexpr Index ticket_slots = 32;

  Workspace& gpu_;
  Index across_;
  Index down_;
  Index row_slots_;
  Index column_slots_;
  Buffer<std::uint64_t> memory_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::summed_area
