// A list cut into buckets that are sorted apart, and each bucket cut into tiles for the blocks.
#pragma once

#include <gpuduel/cuda.cuh>

namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort {

/// The first number from `low` on for which `is_before` is false, or else `high`.
template <class Number, class IsBefore>
__device__ Number binary_search(Number low, Number high, const IsBefore& is_before) {
  while (low < high) {
    const Number middle = low + (high - low) / 2;
    if (is_before(middle)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

struct Tile {
  Index bucket_start;
  Index bucket_size;
  /// Counted from the start of the bucket.
  Index first;
  /// Zero for a tile that its bucket does not need.
  int count;

  template <class Item>
  __device__ Span<Item> bucket_in(Span<Item> list) const {
    return list.subspan(bucket_start, bucket_size);
  }

  template <class Item>
  __device__ Span<Item> part_of(Span<Item> list) const {
    return list.subspan(bucket_start + first, count);
  }
};

struct Buckets {
  /// Of all together.
  Index size;
  /// The size of the largest.
  Index largest = size;
  /// Where each bucket starts, and then `size`. Empty if the whole list is one bucket.
  Span<const unsigned> starts;

  /// Bucket b has the tiles from start / tile_size + b on. That leaves each enough, and needs no table.
  Index tiles(Index tile_size) const {
    return starts.size == 0 ? ceil_div(size, tile_size) : size / tile_size + starts.size - 1;
  }

  template <int tile_size>
  __device__ Tile tile(Index number) const {
    Tile found{0, size, number * tile_size, 0};
    if (starts.size > 0) {
      const auto first_tile = [&](int bucket) { return Index{starts[bucket] / tile_size} + bucket; };
      const int next = binary_search(1, static_cast<int>(starts.size) - 1,
                                     [&](int bucket) { return first_tile(bucket) <= number; });
      found = {starts[next - 1], starts[next] - starts[next - 1], (number - first_tile(next - 1)) * tile_size,
               0};
    }
    found.count = static_cast<int>(llmax(0, llmin(found.bucket_size - found.first, tile_size)));
    return found;
  }
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort
