// The sum of each row of a sparse matrix, with the work split evenly however long the rows are.
//
// Walk through the matrix, taking a step for each entry and for each end of a row: that is the merge path of
// Merrill and Garland (2016). Every block gets the same number of steps, its tile. A row's terms must be
// added in pairs from its start, so a cut inside a row moves back to a multiple of 256 entries from there.
// Such a piece is a whole branch of the row's tree, and a second kernel adds up the pieces.
#pragma once

#include <cuda_pipeline.h>

#include <algorithm>

#include "primitives/pairwise_stack.cuh"
#include "primitives/reduction.cuh"
#include "primitives/resident_blocks.cuh"
#include "primitives/sparse_rows.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

struct RowTiles {
  static constexpr int threads = 256;
  static constexpr int loads = 8;
  /// One thread adds a row of up to this many entries. Warps add the others, a piece at a time.
  static constexpr int short_row = 32;
  static constexpr int piece = 8 * warp_size;
  /// A tile's start moves back to that of a piece, and its loads further, to that of a cache line.
  static constexpr int steps = loads * threads - piece - warp_size;
};

/// A place on the merge path: the rows that have ended, and the entries that are behind.
struct PathCut {
  int row;
  int entry;
};

/// The rows of more than one piece, and their pieces' sums.
struct LongRows {
  struct Listed {
    int row;
    Row entries;
  };

  Span<Listed> list;
  Span<int> count;
  Span<float> piece_sums;

  /// A long row has more entries than half its pieces can hold, so two rows' sums never overlap.
  __device__ Span<float> pieces_of(Row row) const {
    return piece_sums.subspan(row.first / (RowTiles::piece / 2), (row.length() - 1) / RowTiles::piece + 1);
  }
};

/// Adds `term(first)` and those after it in pairs: `leaves` of them, or up to `end`.
template <int leaves, class Term>
__device__ __forceinline__ float add_in_pairs(const Term& term, int first, int end) {
  if constexpr (leaves == 1) {
    return first < end ? term(first) : 0;
  } else {
    const float left = add_in_pairs<leaves / 2>(term, first, end);
    if (leaves > 8 && first + leaves / 2 >= end) return left;
    return left + add_in_pairs<leaves / 2>(term, first + leaves / 2, end);
  }
}

/// The same for one piece, by a whole warp.
template <class Term>
__device__ float add_piece(const Term& term, int first, int end) {
  constexpr int each = RowTiles::piece / warp_size;
  return reduce_warp(Sum<float>{}, add_in_pairs<each>(term, first + each * lane_index(), end));
}

/// A thread for each cut, which it finds by binary search. Also empties the list of long rows.
template <class Tiles>
__global__ void cut_merge_path(Rows rows, Span<PathCut> cuts, Span<int> long_row_count) {
  const Index cut = thread_index();
  if (cut == 0) long_row_count[0] = 0;
  if (cut >= cuts.size) return;
  const Index steps = std::min(cut * Tiles::steps, rows.count() + rows.indices.size);
  int row = 0;
  for (int last = rows.count(); row < last;) {
    const int middle = last - (last - row) / 2;
    if (Index{middle} + rows.starts[middle] <= steps) {
      row = middle;
    } else {
      last = middle - 1;
    }
  }
  const auto entry = static_cast<int>(steps - row);
  cuts[cut] = {row, entry - (entry - rows.starts[row]) % Tiles::piece};
}

/// Shared memory skips a word after every 32, so that lanes 8, 16 or 32 terms apart read different banks.
constexpr int padded(int place) { return place + (place >> 5); }

/// A tile in shared memory: its terms, and after them its rows' starts. The more it has of one, the fewer of
/// the other.
class StagedTile {
 public:
  static constexpr int words = padded(RowTiles::loads * RowTiles::threads);

  __device__ StagedTile(float* memory, PathCut from, PathCut to)
      : memory_{memory, words},
        first_row_(from.row),
        first_entry_(from.entry / warp_size * warp_size),
        end_entry_(to.entry) {}

  template <bool is_weighted>
  __device__ void load(Rows rows, int last_row, Span<const float> weights, Span<const float> x) const {
#pragma unroll 1
    for (int row = first_row_ + static_cast<int>(threadIdx.x); row <= last_row + 1; row += RowTiles::threads)
      __pipeline_memcpy_async(&start_of(row), &rows.starts[row], sizeof(int));
    __pipeline_commit();

    if (first_entry_ < end_entry_) load_terms<is_weighted>(rows.indices, weights, x);
    __pipeline_wait_prior(0);
  }

  __device__ float operator()(int entry) const { return memory_[place_of(entry)]; }
  __device__ Row row(int row) const {
    return {__float_as_int(start_of(row)), __float_as_int(start_of(row + 1))};
  }

 private:
  /// Threads past the end load the last entry again, which is cheaper than a branch. The matrix is read once,
  /// so it is marked to leave the caches first, and `x` stays.
  template <bool is_weighted>
  __device__ void load_terms(Span<const int> indices, Span<const float> weights, Span<const float> x) const {
    const int first = first_entry_ + static_cast<int>(threadIdx.x);
    int columns[RowTiles::loads];
    float values[RowTiles::loads];
#pragma unroll
    for (int i = 0; i < RowTiles::loads; ++i) {
      const int entry = min(first + i * RowTiles::threads, end_entry_ - 1);
      columns[i] = __ldcs(&indices[entry]);
      values[i] = is_weighted ? __ldcs(&weights[entry]) : 1;
    }
    __syncwarp();  // Without these, the assembler saves registers by waiting for one or two loads at a time.
    float factors[RowTiles::loads];
#pragma unroll
    for (int i = 0; i < RowTiles::loads; ++i) factors[i] = x[columns[i]];
    __syncwarp();
    const int place = place_of(first);
#pragma unroll
    for (int i = 0; i < RowTiles::loads; ++i) {
      if (first + i * RowTiles::threads < end_entry_)
        memory_[place + i * padded(RowTiles::threads)] = values[i] * factors[i];
    }
  }

  __device__ int place_of(int entry) const { return padded(entry - first_entry_); }
  __device__ float& start_of(int row) const { return memory_[place_of(end_entry_) + (row - first_row_)]; }

  Span<float> memory_;
  int first_row_;
  int first_entry_;
  int end_entry_;
};

/// Threads add the short rows of a tile, and list the pieces of the others for the warps.
template <bool is_weighted>
__global__ void __launch_bounds__(RowTiles::threads, resident_blocks(RowTiles::threads, is_weighted ? 6 : 8))
    sum_row_tiles(Rows rows, Span<const float> weights, Span<const float> x, Span<const PathCut> cuts,
                  LongRows long_rows, Span<float> sums) {
  struct Piece {
    Row entries;
    float* sum;
  };
  __shared__ float memory[StagedTile::words];
  __shared__ Piece pieces[RowTiles::loads * RowTiles::threads / RowTiles::short_row];
  __shared__ int piece_count;

  const PathCut from = cuts[blockIdx.x];
  const PathCut to = cuts[blockIdx.x + 1];
  const int last_row = min(to.row, rows.count() - 1);
  const StagedTile tile(memory, from, to);
  tile.load<is_weighted>(rows, last_row, weights, x);
  if (threadIdx.x == 0) piece_count = 0;
  __syncthreads();

  for (int row = from.row + static_cast<int>(threadIdx.x); row <= last_row; row += RowTiles::threads) {
    const Row entries = tile.row(row);
    if (entries.length() <= RowTiles::short_row) {
      if (row < to.row) sums[row] = add_in_pairs<RowTiles::short_row>(tile, entries.first, entries.end);
      continue;
    }
    const int end = min(entries.end, to.entry);
#pragma unroll 1
    for (int first = max(entries.first, from.entry); first < end; first += RowTiles::piece) {
      float* sum = &sums[row];
      if (entries.length() > RowTiles::piece) {
        sum = &long_rows.pieces_of(entries)[(first - entries.first) / RowTiles::piece];
        if (first == entries.first) long_rows.list[atomicAdd(&long_rows.count[0], 1)] = {row, entries};
      }
      pieces[atomicAdd(&piece_count, 1)] = {{first, min(first + RowTiles::piece, end)}, sum};
    }
  }
  __syncthreads();

#pragma unroll 1
  for (int i = warp_index(); i < piece_count; i += RowTiles::threads / warp_size) {
    const float sum = add_piece(tile, pieces[i].entries.first, pieces[i].entries.end);
    if (lane_index() == 0) *pieces[i].sum = sum;
  }
}

/// A warp for each long row, which adds its pieces' sums.
template <class Tiles>
__global__ void sum_long_rows(LongRows long_rows, Span<float> sums) {
  const int count = long_rows.count[0];
  for (Index i = thread_index() / warp_size; i < count; i += thread_count() / warp_size) {
    const LongRows::Listed listed = long_rows.list[i];
    const Span<float> pieces = long_rows.pieces_of(listed.entries);
    const auto end = static_cast<int>(pieces.size);
    PairwiseStack<16> stack;  // A row has fewer than 2^16 pieces of pieces.
    for (int first = 0; first < end; first += Tiles::piece)
      stack.add(add_piece([&](int piece) { return pieces[piece]; }, first, end));
    if (lane_index() == 0) sums[listed.row] = stack.total();
  }
}

/// For each row, the sum of x[column] over its entries, each times its weight if there are weights.
template <bool is_weighted>
class SegmentedSum {
 public:
  SegmentedSum(Workspace& gpu, const SparseMatrix& form)
      : gpu_(gpu),
        cuts_(gpu.scratch<PathCut>("cuts", {ceil_div(form.rows() + form.entries(), RowTiles::steps) + 1})),
        long_rows_(gpu.scratch<LongRows::Listed>("long rows", {form.entries() / (RowTiles::piece + 1)})),
        long_row_count_(gpu.scratch<int>("count of long rows", {1})),
        piece_sums_(gpu.scratch<float>("sums of pieces", {form.entries() / (RowTiles::piece / 2)})) {}

  void run(Rows rows, Span<const float> weights, Span<const float> x, Span<float> sums) const {
    constexpr int threads = RowTiles::threads;
    const LongRows long_rows{long_rows_, long_row_count_, piece_sums_};
    const Index long_row_blocks =
        std::min<Index>(ceil_div(long_rows_.size(), threads / warp_size), 8 * gpu_.multiprocessors());

    gpu_.launch<cut_merge_path<RowTiles>>(thread_per(cuts_.size()), rows, cuts_, long_row_count_);
    gpu_.launch<sum_row_tiles<is_weighted>>({.blocks = cuts_.size() - 1, .threads = threads}, rows, weights,
                                            x, cuts_, long_rows, sums);
    gpu_.launch<sum_long_rows<RowTiles>>({.blocks = long_row_blocks, .threads = threads}, long_rows, sums);
  }

 private:
  Workspace& gpu_;
  Buffer<PathCut> cuts_;
  Buffer<LongRows::Listed> long_rows_;
  Buffer<int> long_row_count_;
  Buffer<float> piece_sums_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
