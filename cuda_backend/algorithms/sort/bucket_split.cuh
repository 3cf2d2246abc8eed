// A stable split into 256 buckets by 255 splitters. A warp counts the buckets of its chunk of the list. A
// scan of the counts, bucket after bucket, then tells it where its keys of each bucket go.
#pragma once

#include <algorithm>

#include "algorithms/sort/buckets.hpp"
#include "algorithms/sort/tiles.cuh"
#include "numerics/places.hpp"
#include "primitives/device_scan.cuh"
#include "primitives/radix_digits.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort {

inline constexpr Index chunk_size = 2048;
static_assert(bucket_count == radix_sort::radix, "a bucket's number is ranked as a digit");

/// A splitter is the least place of the bucket behind it.
__device__ inline int bucket_of(Place place, Span<const Place> splitters) {
  return binary_search(0, bucket_count - 1, [&](int i) { return splitters[i] <= place; });
}

__device__ inline Span<const Place> chunk_of(Span<const Place> places) {
  const Index first = blockIdx.x * chunk_size;
  return places.subspan(first, llmin(chunk_size, places.size - first));
}

__device__ inline Index entry_for(int bucket) { return Index{bucket} * gridDim.x + blockIdx.x; }

// A block of these two is one warp.

static __global__ void count_buckets(Span<const Place> places, Span<const Place> splitters,
                                     Span<unsigned> table) {
  __shared__ unsigned counts[bucket_count];
  for (int bucket = lane_index(); bucket < bucket_count; bucket += warp_size) counts[bucket] = 0;
  __syncwarp();
  const Span<const Place> chunk = chunk_of(places);
  for (int i = lane_index(); i < chunk.size; i += warp_size)
    atomicAdd(&counts[bucket_of(chunk[i], splitters)], 1U);
  __syncwarp();
  for (int bucket = lane_index(); bucket < bucket_count; bucket += warp_size)
    table[entry_for(bucket)] = counts[bucket];
}

static __global__ void move_to_buckets(Span<const Place> places, Span<const Place> splitters,
                                       Span<const unsigned> scanned_table, Span<Place> to,
                                       Span<unsigned> starts) {
  __shared__ unsigned next_slots[bucket_count];
  for (int bucket = lane_index(); bucket < bucket_count; bucket += warp_size) {
    next_slots[bucket] = scanned_table[entry_for(bucket)];
    if (blockIdx.x == 0) starts[bucket] = next_slots[bucket];
  }
  if (thread_index() == 0) starts[bucket_count] = static_cast<unsigned>(places.size);
  __syncwarp();

  const Span<const Place> chunk = chunk_of(places);
  for (int row_start = 0; row_start < chunk.size; row_start += warp_size) {
    // Lanes past the end vote too. They come last, so they take no real key's slot.
    const bool has_key = row_start + lane_index() < chunk.size;
    const Place place = has_key ? chunk[row_start + lane_index()] : 0;
    const unsigned slot = radix_sort::take_slot(next_slots, bucket_of(place, splitters));
    if (has_key) to[slot] = place;
  }
}

class BucketSplit {
 public:
  BucketSplit(Workspace& gpu, Index count)
      : gpu_(gpu),
        splitters_(gpu.scratch<Place>("splitters", {bucket_count - 1})),
        table_(gpu.scratch<unsigned>("counts by bucket and chunk",
                                     {bucket_count * ceil_div(count, chunk_size)})),
        starts_(gpu.scratch<unsigned>("bucket starts", {bucket_count + 1})),
        places_(gpu.scratch<Place>("places by bucket", {count})),
        scan_(gpu, table_.size()) {}

  /// To be filled, in rising order, before `run`.
  Span<Place> splitters() const { return splitters_; }

  /// What `run` has split.
  Span<Place> places() const { return places_; }

  Buckets run(Span<const Place> unsplit) const {
    const Launch warp_per_chunk{.blocks = ceil_div(unsplit.size, chunk_size), .threads = warp_size};
    gpu_.launch<count_buckets>(warp_per_chunk, unsplit, splitters_, table_);
    scan_.exclusive(table_, table_);
    gpu_.launch<move_to_buckets>(warp_per_chunk, unsplit, splitters_, table_, places_, starts_);
    return {.size = unsplit.size, .largest = largest_bucket(gpu_.read(starts_.span())), .starts = starts_};
  }

 private:
  Workspace& gpu_;
  Buffer<Place> splitters_;
  Buffer<unsigned> table_;
  Buffer<unsigned> starts_;
  Buffer<Place> places_;
  DeviceScan<Add<unsigned>> scan_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort
