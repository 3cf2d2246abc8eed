// The kernels of a radix sort that reads and writes the keys once for each 8-bit digit, after Adinets and
// Merrill's Onesweep (2022). A tile is put in order in shared memory, learns from the earlier tiles where
// each digit's keys go, and leaves in runs.
#pragma once

#include <utility>

#include "primitives/block_scan.cuh"
#include "primitives/radix_digits.cuh"
#include "primitives/visit_values.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::radix_sort {

/// All zero at the start.
struct DigitCounts {
  /// First how many keys have each digit, and then how many have a lower one.
  unsigned totals[digits_per_key][radix];
  unsigned tiles_taken[digits_per_key];
};

inline constexpr int digit_counting_threads = 512;

/// Counts all four digits in one reading. Each bank of shared memory counts one position of digit, and the
/// lanes of a warp take the positions in different orders, so no two ever meet in a bank.
template <class T>
__global__ void __launch_bounds__(digit_counting_threads)
    count_digits(Span<const T> keys, Span<DigitCounts> digits) {
  __shared__ unsigned counts[radix][warp_size];
  for (int digit = warp_index(); digit < radix; digit += digit_counting_threads / warp_size)
    counts[digit][lane_index()] = 0;
  __syncthreads();

  visit_values(keys, [&](T key, unsigned) {
#pragma unroll
    for (unsigned turn = 0; turn < digits_per_key; ++turn) {
      const unsigned bank = lane_index() ^ turn;
      atomicAdd(&counts[digit_of(key, bank % digits_per_key)][bank], 1U);
    }
  });
  __syncthreads();

  for (unsigned i = threadIdx.x; i < radix * digits_per_key; i += digit_counting_threads) {
    const unsigned digit = i / digits_per_key;
    unsigned total = 0;
    for (unsigned copy = 0; copy < warp_size; copy += digits_per_key)
      total += counts[digit][(i + copy) % warp_size];
    if (total != 0) atomicAdd(&digits[0].totals[i % digits_per_key][digit], total);
  }
}

/// One block for each position of digit.
template <int threads = radix>
__global__ void scan_digit_totals(Span<DigitCounts> digits) {
  unsigned& total = digits[0].totals[blockIdx.x][threadIdx.x];
  total = exclusive_scan_block<threads>(Add<unsigned>{}, total).before;
}

/// What each tile tells the later ones about one digit: first its own count, and then, once it knows, the
/// count of all tiles up to itself. A note of 0 is still to come.
struct DigitNotes {
  static constexpr int notes_at_once = 4;
  static constexpr unsigned own_count = 1;
  static constexpr unsigned running_count = 1 << 16;

  Span<unsigned> notes;
  unsigned digit;

  __device__ unsigned& of(int tile) const { return notes[tile * radix + digit]; }

  __device__ void publish_own(int tile, unsigned count) const { publish(of(tile), own_count + count); }

  /// Near 2^32 keys a count may not fit, and the last few tiles then look a little further back.
  __device__ void publish_running(int tile, unsigned count) const {
    if (count <= ~running_count) publish(of(tile), running_count + count);
  }

  /// A tile is done every few dozen nanoseconds and a load takes hundreds, so this loads several notes at
  /// once.
  __device__ unsigned count_before(int tile) const {
    unsigned count = 0;
    for (int nearest = tile - 1;; nearest -= notes_at_once) {
      unsigned seen[notes_at_once];
#pragma unroll
      for (int i = 0; i < notes_at_once; ++i) seen[i] = nearest < i ? running_count : peek(of(nearest - i));
#pragma unroll
      for (int i = 0; i < notes_at_once; ++i) {
        while (seen[i] == 0) {
          pause();
          seen[i] = peek(of(nearest - i));
        }
        if (seen[i] >= running_count) return count + (seen[i] - running_count);
        count += seen[i] - own_count;
      }
    }
  }
};

/// Each warp takes `rows` neighbouring rows of 32 keys.
template <bool with_indices, int rows_per_warp, int resident>
struct SweepTiles {
  static constexpr bool has_indices = with_indices;
  static constexpr int threads = 256;
  static constexpr int rows = rows_per_warp;
  static constexpr int blocks_per_multiprocessor = resident;
  static constexpr int size = threads * rows;
};

/// About the most that fit the 64 KB of an sm_75 block.
template <bool with_indices>
using UsualTiles = SweepTiles<with_indices, with_indices ? 24 : 52, 3>;

/// A sweep's time goes mostly by the number of runs that it writes, and larger tiles write fewer. These take
/// 99 KB.
using LargeIndexedTiles = SweepTiles<true, 44, 2>;

/// Between sweeps a key and its index lie together, which makes the runs that leave a tile twice as long.
template <class T>
struct alignas(8) IndexedKey {
  T key;
  unsigned index;
};

/// What a sweep reads: `pairs`, or if there are none `keys`, whose indices are their positions.
template <class T>
struct SweepSource {
  Span<const T> keys;
  Span<const IndexedKey<T>> pairs;

  __device__ Index size() const { return keys.size + pairs.size; }
};

/// What a sweep writes: `pairs`, or if there are none the other two.
template <class T>
struct SweepTarget {
  Span<T> keys;
  Span<unsigned> indices;
  Span<IndexedKey<T>> pairs;
};

template <class T, class Tiles>
struct SweepMemory {
  std::conditional_t<Tiles::has_indices, IndexedKey<T>, T> slots[Tiles::size];
  /// First each warp's count of each digit, and then its next slot for that digit.
  unsigned of_warps[Tiles::threads / warp_size][radix];
  /// From a slot of each digit to its place in the whole output.
  unsigned offsets[radix];
  int tile;
  unsigned position;

  __device__ void put(unsigned slot, IndexedKey<T> item) {
    if constexpr (Tiles::has_indices) {
      slots[slot] = item;
    } else {
      slots[slot] = item.key;
    }
  }

  __device__ void write_out(unsigned slot, unsigned digit_position, const SweepTarget<T>& to) const {
    const auto item = slots[slot];
    if constexpr (Tiles::has_indices) {
      const unsigned place = slot + offsets[digit_of(item.key, digit_position)];
      if (to.pairs.size > 0) {
        to.pairs[place] = item;
      } else {
        to.keys[place] = item.key;
        to.indices[place] = item.index;
      }
    } else {
      to.keys[slot + offsets[digit_of(item, digit_position)]] = item;
    }
  }
};

template <class T, class Tiles>
__device__ void load_rows(const SweepSource<T>& from, Index first, IndexedKey<T> (&items)[Tiles::rows]) {
  const int left = static_cast<int>(llmin(from.size() - first, Tiles::size));
  // The padding has the last key, so it stays behind every real one.
  const IndexedKey<T> padding{value_of_key<T>(~Key{0}), 0};
  if (Tiles::has_indices && from.pairs.size > 0) {
#pragma unroll
    for (int row = 0; row < Tiles::rows; ++row) {
      items[row] = padding;
      if (row * warp_size < left) items[row] = from.pairs[first + row * warp_size];
    }
  } else {
#pragma unroll
    for (int row = 0; row < Tiles::rows; ++row) {
      const Index i = first + row * warp_size;
      items[row] = {row * warp_size < left ? from.keys[i] : padding.key, static_cast<unsigned>(i)};
    }
  }
}

/// Sorts by one digit, stably. Thread d also looks after digit d.
template <class T, class Tiles>
__global__ void __launch_bounds__(Tiles::threads, Tiles::blocks_per_multiprocessor)
    sweep(SweepSource<T> from, SweepTarget<T> to, unsigned position, Span<DigitCounts> digits,
          Span<unsigned> tile_notes) {
  constexpr int rows = Tiles::rows;
  constexpr int warps = Tiles::threads / warp_size;
  auto& shared = *dynamic_shared<SweepMemory<T, Tiles>>();
  unsigned* const of_my_warp = shared.of_warps[warp_index()];

  // Tiles are taken in turn, so every tile that this one waits for has started.
  if (threadIdx.x == 0) {
    shared.tile = static_cast<int>(atomicAdd(&digits[0].tiles_taken[position], 1U));
    shared.position = position;
  }
  for (int digit = lane_index(); digit < radix; digit += warp_size) of_my_warp[digit] = 0;
  __syncthreads();
  const int tile = shared.tile;
  const int tile_size = static_cast<int>(llmin(from.size() - Index{tile} * Tiles::size, Tiles::size));
  const int warp_start = warp_index() * rows * warp_size;
  // A vote tells the compiler that the whole warp branches alike.
  const bool warp_has_keys = __any_sync(all_lanes, warp_start < tile_size ? 1 : 0) != 0;

  IndexedKey<T> items[rows];
  if (warp_has_keys) {
    load_rows<T, Tiles>(from, Index{tile} * Tiles::size + warp_start + lane_index(), items);
#pragma unroll
    for (const IndexedKey<T>& item : items) atomicAdd(&of_my_warp[digit_of(item.key, position)], 1U);
  }
  __syncthreads();

  const DigitNotes notes{tile_notes, threadIdx.x};
  const bool has_digit = threadIdx.x < radix;
  unsigned count = 0;
  if (has_digit) {
    for (int warp = 0; warp < warps; ++warp) count += shared.of_warps[warp][threadIdx.x];
    notes.publish_own(tile, count);
  }
  const unsigned first_slot = exclusive_scan_block<Tiles::threads>(Add<unsigned>{}, count).before;
  if (has_digit) {
    unsigned slot = first_slot;
    for (int warp = 0; warp < warps; ++warp) slot += std::exchange(shared.of_warps[warp][threadIdx.x], slot);
  }
  __syncthreads();

  // Read afresh, or the compiler would keep every key's digit in a register of its own.
  position = shared.position;
  if (warp_has_keys) {
#pragma unroll
    for (const IndexedKey<T>& item : items)
      shared.put(take_slot(of_my_warp, digit_of(item.key, position)), item);
  }

  if (has_digit) {
    const unsigned lower_digits = digits[0].totals[position][threadIdx.x];
    const unsigned before = notes.count_before(tile);
    notes.publish_running(tile, before + count);
    shared.offsets[threadIdx.x] = lower_digits + before - first_slot;
  }
  __syncthreads();

  if (tile_size == Tiles::size) {
#pragma unroll
    for (int row = 0; row < rows; ++row) shared.write_out(row * Tiles::threads + threadIdx.x, position, to);
  } else {
    for (int slot = threadIdx.x; slot < tile_size; slot += Tiles::threads)
      shared.write_out(slot, position, to);
  }
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::radix_sort
