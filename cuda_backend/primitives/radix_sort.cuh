// A whole stable sort on device memory. Other algorithms can use it as it is.
#pragma once

#include "primitives/radix_sweep.cuh"
#include "primitives/rank_sort.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

/// Of f32, i32 or u32 keys.
template <class T, bool with_indices>
class RadixSort {
 public:
  /// For lists of exactly `count` keys.
  RadixSort(Workspace& gpu, Index count)
      : gpu_(gpu),
        swept_(count > rank_sort::longest_list(gpu) ? count : 0),
        has_large_tiles_(with_indices && suits_large_tiles()),
        digits_(gpu.scratch<radix_sort::DigitCounts>("digit counts", {swept_ > 0 ? 1 : 0})),
        notes_(gpu.scratch<unsigned>("tile notes", {sweeps * notes_per_sweep()})),
        spare_keys_(gpu.scratch<T>("spare keys", {with_indices ? 0 : swept_})),
        pairs_(gpu.scratch<Pair>("keys with indices", {with_indices ? swept_ : 0})),
        spare_pairs_(gpu.scratch<Pair>("spare keys with indices", {pairs_.size()})) {}

  /// `keys` must start on a 16-byte border, and is left as it is. `indices` gets where each key stood.
  void run(Span<const T> keys, Span<T> sorted, Span<unsigned> indices = {}) const {
    if (swept_ == 0) {
      rank_sort::run(gpu_, keys, sorted, indices);
      return;
    }
    count_digits(keys);
    if constexpr (with_indices) {
      if (has_large_tiles_) {
        sweep_all_digits<LargeTiles>(keys, sorted, indices);
        return;
      }
    }
    sweep_all_digits<UsualTiles>(keys, sorted, indices);
  }

 private:
  using UsualTiles = radix_sort::UsualTiles<with_indices>;
  using LargeTiles = radix_sort::LargeIndexedTiles;
  using Pair = radix_sort::IndexedKey<T>;
  using Target = radix_sort::SweepTarget<T>;
  static constexpr int sweeps = radix_sort::digits_per_key;

  /// They must fit beside the kernel's static shared memory, and be enough to fill the GPU twice.
  bool suits_large_tiles() const {
    constexpr Index bytes = sizeof(radix_sort::SweepMemory<T, LargeTiles>) + 1024;
    const Index at_once = Index{LargeTiles::blocks_per_multiprocessor} * gpu_.multiprocessors();
    return bytes <= gpu_.max_shared_bytes() && swept_ >= 2 * at_once * LargeTiles::size;
  }

  Index tiles() const { return ceil_div(swept_, has_large_tiles_ ? LargeTiles::size : UsualTiles::size); }
  Index notes_per_sweep() const { return tiles() * radix_sort::radix; }

  void count_digits(Span<const T> keys) const {
    gpu_.fill_bytes(digits_.span());
    gpu_.fill_bytes(notes_.span());
    gpu_.launch<radix_sort::count_digits<T>>(visiting(gpu_, swept_, radix_sort::digit_counting_threads, 4),
                                             keys, digits_);
    gpu_.launch<radix_sort::scan_digit_totals<>>({.blocks = sweeps, .threads = radix_sort::radix}, digits_);
  }

  template <class Tiles>
  void sweep_all_digits(Span<const T> keys, Span<T> sorted, Span<unsigned> indices) const {
    const Launch block_per_tile{.blocks = tiles(),
                                .threads = Tiles::threads,
                                .shared_bytes = sizeof(radix_sort::SweepMemory<T, Tiles>)};
    radix_sort::SweepSource<T> from{.keys = keys};
    for (int position = 0; position < sweeps; ++position) {
      const Target to = target_of(position, sorted, indices);
      const Span<unsigned> notes = notes_.span().subspan(position * notes_per_sweep(), notes_per_sweep());
      gpu_.launch<radix_sort::sweep<T, Tiles>>(block_per_tile, from, to, position, digits_, notes);
      from = {.keys = to.keys, .pairs = to.pairs};
    }
  }

  Target target_of(int position, Span<T> sorted, Span<unsigned> indices) const {
    if (position == sweeps - 1) return {.keys = sorted, .indices = indices};
    if (with_indices) return {.pairs = position % 2 == 0 ? pairs_.span() : spare_pairs_.span()};
    return {.keys = position % 2 == 0 ? spare_keys_.span() : sorted};
  }

  Workspace& gpu_;
  /// No keys, if the list is short enough to be ranked.
  Index swept_;
  bool has_large_tiles_;
  Buffer<radix_sort::DigitCounts> digits_;
  Buffer<unsigned> notes_;
  Buffer<T> spare_keys_;
  Buffer<Pair> pairs_;
  Buffer<Pair> spare_pairs_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
