// A stable merge sort of each bucket of a list. A block sorts a tile in shared memory, and then each pass
// doubles the runs. Every tile, and every thread within it, finds by binary search where its outputs begin in
// both runs (the merge path of Odeh, Green, Mwassi, Shmueli and Birk), and merges from there.
#pragma once

#include <algorithm>
#include <utility>

#include "algorithms/sort/tiles.cuh"
#include "numerics/places.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort {

/// An item is a place, or a bare key of any type.
template <class Item>
__device__ bool precedes(Item a, Item b) {
  if constexpr (std::is_same_v<Item, Place>) {
    return a < b;
  } else {
    return ordered_key(a) < ordered_key(b);
  }
}

template <class Item>
__device__ Item last_item() {
  if constexpr (std::is_same_v<Item, Place>) {
    return ~Place{0};
  } else {
    return value_of_key<Item>(~Key{0});
  }
}

template <class Item>
struct MergeTiles {
  static constexpr int threads = 256;
  /// Odd, so that the threads' shares start in different banks of shared memory.
  static constexpr int share = sizeof(Item) == 4 ? 17 : 11;
  static constexpr int size = threads * share;
};

/// Two sorted runs that lie one behind the other.
template <class Number>
struct RunPair {
  Number start;
  Number middle;
  Number end;

  /// The pair that holds `position`, in a list of `count` items whose runs have `piece << level` each.
  template <int piece>
  __device__ static RunPair around(Number position, int level, Number count) {
    const Number run = Number{piece} << level;
    const Number first = (position / piece >> (level + 1)) * 2 * run;
    return {first, std::min(first + run, count), std::min(first + 2 * run, count)};
  }

  /// Where the right run stands when the merge is at `output` and the left run at `left`.
  __device__ Number right_at(Number output, Number left) const { return middle + output - left; }

  /// Where the left run stands when the merge is at `output`. Ties go to the left run.
  template <class List>
  __device__ Number left_at(Number output, const List& list) const {
    return binary_search(
        std::max(start, output - (end - middle)), std::min(output, middle),
        [&](Number left) { return !precedes(list[right_at(output, left) - 1], list[left]); });
  }
};

/// A tile in shared memory. Each thread has a share of neighbouring items in its registers.
template <class Item, class Tiles>
struct MergeTile {
  using Share = Item[Tiles::share];

  Item items[Tiles::size];

  __device__ static int first_of_share() { return static_cast<int>(threadIdx.x) * Tiles::share; }
  __device__ static int in_row(int row) { return row * Tiles::threads + static_cast<int>(threadIdx.x); }

  /// Takes `item_at(0)` and so on, with all loads in flight at once.
  template <class ItemAt>
  __device__ void load(int count, const ItemAt& item_at) {
    Share loaded;
#pragma unroll
    for (int row = 0; row < Tiles::share; ++row)
      loaded[row] = in_row(row) < count ? item_at(in_row(row)) : last_item<Item>();
#pragma unroll
    for (int row = 0; row < Tiles::share; ++row) items[in_row(row)] = loaded[row];
    __syncthreads();
  }

  __device__ void store(Span<Item> to) const {
    const int count = static_cast<int>(to.size);
#pragma unroll
    for (int row = 0; row < Tiles::share; ++row) {
      if (in_row(row) < count) to[in_row(row)] = items[in_row(row)];
    }
  }

  /// Odd-even transposition swaps only neighbours, so it is stable.
  __device__ void sort_shares(int count) {
    if (first_of_share() < count) {
      Share share;
#pragma unroll
      for (int i = 0; i < Tiles::share; ++i) share[i] = items[first_of_share() + i];
#pragma unroll
      for (int turn = 0; turn < Tiles::share; ++turn) {
#pragma unroll
        for (int i = turn % 2; i + 1 < Tiles::share; i += 2) {
          if (precedes(share[i + 1], share[i])) std::swap(share[i], share[i + 1]);
        }
      }
      put(share);
    }
    __syncthreads();
  }

  /// Each thread names the pair of runs in which its share lies.
  __device__ void merge(const RunPair<int>& runs) {
    const bool has_share = first_of_share() < runs.end;
    Share share;
    if (has_share) merge_share(runs, share);
    __syncthreads();
    if (has_share) put(share);
    __syncthreads();
  }

 private:
  __device__ void put(const Share& share) {
#pragma unroll
    for (int i = 0; i < Tiles::share; ++i) items[first_of_share() + i] = share[i];
  }

  __device__ void merge_share(const RunPair<int>& runs, Share& share) const {
    const auto item_at = [&](int position) { return items[min(position, Tiles::size - 1)]; };
    int left = runs.left_at(first_of_share(), items);
    int right = runs.right_at(first_of_share(), left);
    Item left_item = item_at(left);
    Item right_item = item_at(right);
#pragma unroll
    for (Item& output : share) {
      const bool takes_right = right < runs.end && (left >= runs.middle || precedes(right_item, left_item));
      output = takes_right ? right_item : left_item;
      const int next = (takes_right ? right : left) + 1;
      const Item next_item = item_at(next);
      if (takes_right) {
        right = next;
        right_item = next_item;
      } else {
        left = next;
        left_item = next_item;
      }
    }
  }
};

template <class Item, class Tiles>
__global__ void __launch_bounds__(Tiles::threads)
    sort_tiles(Span<const Item> from, Buckets buckets, Span<Item> to) {
  __shared__ MergeTile<Item, Tiles> shared;
  const Tile tile = buckets.tile<Tiles::size>(blockIdx.x);
  if (tile.count == 0) return;
  const Span<const Item> unsorted = tile.part_of(from);
  shared.load(tile.count, [&](int i) { return unsorted[i]; });
  shared.sort_shares(tile.count);
  for (int level = 0; Tiles::share << level < tile.count; ++level)
    shared.merge(RunPair<int>::around<Tiles::share>(shared.first_of_share(), level, tile.count));
  shared.store(tile.part_of(to));
}

/// A thread for each tile finds where the left run stands at the tile's first output.
template <class Item, class Tiles>
__global__ void find_tile_starts(Span<const Item> from, Buckets buckets, int level, Span<unsigned> lefts) {
  if (thread_index() >= lefts.size) return;
  const Tile tile = buckets.tile<Tiles::size>(thread_index());
  if (tile.count == 0) return;
  const auto runs = RunPair<Index>::around<Tiles::size>(tile.first, level, tile.bucket_size);
  lefts[thread_index()] = static_cast<unsigned>(runs.left_at(tile.first, tile.bucket_in(from)));
}

template <class Item, class Tiles>
__global__ void __launch_bounds__(Tiles::threads)
    merge_tiles(Span<const Item> from, Buckets buckets, int level, Span<const unsigned> lefts,
                Span<Item> to) {
  __shared__ MergeTile<Item, Tiles> shared;
  const Tile tile = buckets.tile<Tiles::size>(blockIdx.x);
  if (tile.count == 0) return;
  const auto runs = RunPair<Index>::around<Tiles::size>(tile.first, level, tile.bucket_size);
  const Index left = lefts[blockIdx.x];
  const Index left_end = tile.first + tile.count == runs.end ? runs.middle : lefts[blockIdx.x + 1];
  const int from_left = static_cast<int>(left_end - left);

  // In shared memory, the right run's items follow the left run's.
  const Span<const Item> bucket = tile.bucket_in(from);
  const auto left_offset = static_cast<unsigned>(left);
  const auto right_offset = static_cast<unsigned>(runs.right_at(tile.first, left) - from_left);
  shared.load(tile.count, [&](int i) { return bucket[(i < from_left ? left_offset : right_offset) + i]; });
  shared.merge({0, from_left, tile.count});
  shared.store(tile.part_of(to));
}

template <class Item, class Tiles = MergeTiles<Item>>
class MergeSort {
 public:
  MergeSort(Workspace& gpu, Index count, Index buckets = 1)
      : gpu_(gpu),
        spare_(gpu.scratch<Item>("spare runs", {count})),
        lefts_(gpu.scratch<unsigned>("starts in the left run", {count / Tiles::size + buckets})) {}

  /// The two lists may be the same.
  void run(Span<const Item> unsorted, const Buckets& buckets, Span<Item> sorted) const {
    int levels = 0;
    while (Index{Tiles::size} << levels < buckets.largest) ++levels;
    // Start on the side from which the last merge lands in `sorted`.
    Span<Item> from = sorted;
    Span<Item> to = spare_;
    if (levels % 2 == 1) std::swap(from, to);

    const Span<unsigned> lefts = lefts_.span().subspan(0, buckets.tiles(Tiles::size));
    const Launch block_per_tile{.blocks = lefts.size, .threads = Tiles::threads};
    gpu_.launch<sort_tiles<Item, Tiles>>(block_per_tile, unsorted, buckets, from);
    for (int level = 0; level < levels; ++level) {
      // The searches mostly wait for memory, so small blocks spread them over all multiprocessors.
      gpu_.launch<find_tile_starts<Item, Tiles>>(
          {.blocks = ceil_div(lefts.size, warp_size), .threads = warp_size}, from, buckets, level, lefts);
      gpu_.launch<merge_tiles<Item, Tiles>>(block_per_tile, from, buckets, level, lefts, to);
      std::swap(from, to);
    }
  }

  /// As the method of a PlaceJob.
  Span<Item> run(Span<Item> items) const {
    run(items, {.size = items.size}, items);
    return items;
  }

 private:
  Workspace& gpu_;
  Buffer<Item> spare_;
  Buffer<unsigned> lefts_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort
