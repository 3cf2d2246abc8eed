// A summed-area table in one pass. A tile in shared memory is scanned along its rows and then down its
// columns, one thread to a line, and each line looks back through the tiles before it in its own direction.
#pragma once

#include "primitives/block_scan.cuh"
#include "primitives/look_back.cuh"
#include "primitives/stretch.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::summed_area {

struct TableTiles {
  static constexpr int width = 128;
  static constexpr int height = 96;
  static constexpr int threads = 128;
  /// Children of a node in a LineTrees.
  static constexpr int fan = 8;
};

/// The tree of primitives/look_back.cuh, once for every row or every column of the grid. One thread walks
/// each, so nodes have fewer children. A node's slots for all lines lie side by side.
template <int fan>
struct LineTrees {
  Span<std::uint64_t> slots;
  Index lines;
  Index tiles;

  /// Nobody looks back at the last tile, or at a node above it.
  static Index slot_count(Index lines, Index tiles) {
    Index nodes = 0;
    for (Index on_level = tiles - 1; on_level > 0; on_level /= fan) nodes += on_level;
    return nodes * lines;
  }

  /// Publishes a line's total in this tile, and returns its sum over the earlier tiles.
  template <class Sum>
  __device__ Sum look_back(Index line, unsigned tile, Sum total) const {
    Sum before = 0;
    bool is_last_child = tile < tiles - 1;
    Index level = line;
    for (auto node = tile, on_level = static_cast<unsigned>(tiles - 1);; node /= fan, on_level /= fan) {
      if (is_last_child) publish(slots[level + node * lines], flagged(before + total));
      if (node == 0) return before;
      const unsigned elders = node % fan;
      before += sum_when_ready<Sum>(level + (node - elders) * lines, elders);
      is_last_child = is_last_child && elders == fan - 1;
      level += on_level * lines;
    }
  }

 private:
  template <class Sum>
  __device__ Sum sum_when_ready(Index first, unsigned count) const {
    for (;; pause()) {
      std::uint64_t seen[fan - 1];
#pragma unroll
      for (unsigned i = 0; i < fan - 1; ++i)
        seen[i] = i < count ? peek(slots[first + i * lines]) : flagged(0);
      Sum sum = 0;
      bool is_ready = true;
#pragma unroll
      for (const std::uint64_t slot : seen) {
        sum += unflagged<Sum>(slot);
        is_ready = is_ready && slot != 0;
      }
      if (is_ready) return sum;
    }
  }
};

/// A tile in shared memory. Its rows are an odd number of fours apart, so that threads which walk along
/// neighbouring rows use different banks.
template <class Sum, class Tiles>
struct TableTile {
  static constexpr int fours = Tiles::width / 4;

  Four<Sum> rows[Tiles::height][fours + 1];

  __device__ Sum at(int y, int x) const { return reinterpret_cast<const Sum*>(rows[y])[x]; }

  /// What lies outside the grid stays unset: a scan carries nothing backwards, so it does no harm.
  __device__ void load(Grid<const Sum> grid, int top, int left) {
    may_be_unwritten(rows);
    const int x = static_cast<int>(threadIdx.x) % fours;
    const int height = min(Tiles::height, grid.height - top);
    if (left + 4 * x < grid.width) {
#pragma unroll 8
      for (int y = static_cast<int>(threadIdx.x) / fours; y < height; y += Tiles::threads / fours)
        __pipeline_memcpy_async(&rows[y][x], &grid(top + y, left + 4 * x), sizeof(Four<Sum>));
    }
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
  }

  __device__ Sum total_of_row(int y) const {
    Sum total = 0;
#pragma unroll
    for (int x = 0; x < fours; ++x) {
      const Four<Sum> four = rows[y][x];
      total += (four.at[0] + four.at[1]) + (four.at[2] + four.at[3]);
    }
    return total;
  }

  __device__ void scan_row(int y, Sum before) {
    Sum so_far = 0;
#pragma unroll
    for (int x = 0; x < fours; ++x) {
      Four<Sum> four = rows[y][x];
      for (int i = 1; i < 4; ++i) four.at[i] += four.at[i - 1];
      const Sum before_four = before + so_far;
      so_far += four.at[3];
      for (Sum& value : four.at) value += before_four;
      rows[y][x] = four;
    }
  }

  __device__ Sum total_of_column(int x) const {
    Sum total = 0;
#pragma unroll
    for (int y = 0; y < Tiles::height; y += 4)
      total += (at(y, x) + at(y + 1, x)) + (at(y + 2, x) + at(y + 3, x));
    return total;
  }

  __device__ void scan_column_into(Grid<Sum> table, int top, int left, int x, Sum before) const {
    const int height = min(Tiles::height, table.height - top);
    Sum so_far = 0;
#pragma unroll 16
    for (int y = 0; y < height; ++y) {
      so_far += at(y, x);
      table(top + y, left + x) = before + so_far;
    }
  }
};

template <class Sum, class Tiles>
__global__ void __launch_bounds__(Tiles::threads)
    sum_tiles(Grid<const Sum> grid, Grid<Sum> table, Span<unsigned> tickets, LineTrees<Tiles::fan> along_rows,
              LineTrees<Tiles::fan> down_columns) {
  auto& tile = *dynamic_shared<TableTile<Sum, Tiles>>();
  const unsigned ticket = take_ticket(tickets);
  const unsigned across = ticket % static_cast<unsigned>(along_rows.tiles);
  const unsigned down = ticket / static_cast<unsigned>(along_rows.tiles);
  const int left = static_cast<int>(across) * Tiles::width;
  const int top = static_cast<int>(down) * Tiles::height;
  const int line = static_cast<int>(threadIdx.x);

  tile.load(grid, top, left);
  if (line < Tiles::height && top + line < grid.height)
    tile.scan_row(line, along_rows.look_back(top + line, across, tile.total_of_row(line)));
  __syncthreads();
  if (line < Tiles::width && left + line < grid.width) {
    const Sum above = down_columns.look_back(left + line, down, tile.total_of_column(line));
    tile.scan_column_into(table, top, left, line, above);
  }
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
        row_slots_(Trees::slot_count(height, across_)),
        column_slots_(Trees::slot_count(width, down_)),
        memory_(gpu.scratch<std::uint64_t>("look-back", {ticket_slots + row_slots_ + column_slots_})) {}

  void run(Grid<const Sum> grid, Grid<Sum> table) const {
    const Span<std::uint64_t> memory = memory_;
    gpu_.fill_bytes(memory);
    gpu_.launch<sum_tiles<Sum, Tiles>>(
        {.blocks = across_ * down_, .threads = Tiles::threads, .shared_bytes = sizeof(TableTile<Sum, Tiles>)},
        grid, table, memory.as<unsigned>(),
        Trees{memory.subspan(ticket_slots, row_slots_), grid.height, across_},
        Trees{memory.subspan(ticket_slots + row_slots_, column_slots_), grid.width, down_});
  }

 private:
  using Trees = LineTrees<Tiles::fan>;
  static constexpr Index ticket_slots = 32;

  Workspace& gpu_;
  Index across_;
  Index down_;
  Index row_slots_;
  Index column_slots_;
  Buffer<std::uint64_t> memory_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::summed_area
