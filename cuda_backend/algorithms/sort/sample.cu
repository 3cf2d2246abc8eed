// Sample sort: a sorted sample gives 255 splitters, which cut the list into buckets of about one size
// whatever the keys are. A bitonic network then sorts each bucket, in shared memory wherever a step stays
// within a tile.
#include "algorithms/sort/bucket_split.cuh"
#include "algorithms/sort/place_job.cuh"
#include "numerics/philox.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort {
namespace {

constexpr int network_tile = 2048;
constexpr int network_threads = 256;

/// One hashed pick from each equal stretch of the list.
__global__ void take_sample(Span<const Place> places, Span<Place> sample) {
  const auto i = static_cast<unsigned>(thread_index());
  if (i >= sample.size) return;
  const Index stretch = places.size / sample.size;
  sample[i] = places[i * stretch + philox({i, 0, 0, 0}, 0)[0] % stretch];
}

__global__ void pick_splitters(Span<const Place> sorted_sample, Span<Place> splitters) {
  splitters[threadIdx.x] = sorted_sample[(threadIdx.x + 1) * sorted_sample.size / bucket_count];
}

__device__ void put_in_order(Place& first, Place& second) {
  if (second < first) std::swap(first, second);
}

/// One step of the network whose partners lie in different tiles.
__global__ void step_across_tiles(Span<Place> places, Buckets buckets, Index flipped_bits) {
  const Tile tile = buckets.tile<network_tile>(blockIdx.x);
  const Span<Place> bucket = tile.bucket_in(places);
  for (Index i = tile.first + threadIdx.x; i < tile.first + tile.count; i += network_threads) {
    const Index partner = i ^ flipped_bits;
    if (i < partner && partner < bucket.size) put_in_order(bucket[i], bucket[partner]);
  }
}

/// Sorts each tile or, after steps across tiles, takes the steps that end a merge.
__global__ void steps_within_tiles(Span<Place> places, Buckets buckets, bool ends_merge) {
  __shared__ Place shared[network_tile];
  const Tile tile = buckets.tile<network_tile>(blockIdx.x);
  if (tile.count == 0) return;
  const Span<Place> part = tile.part_of(places);
  for (int i = threadIdx.x; i < tile.count; i += network_threads) shared[i] = part[i];
  __syncthreads();

  // A thread for each pair. `distance` is the highest of the flipped bits.
  const auto step = [&](int distance, int flipped_bits) {
    for (int pair = threadIdx.x;; pair += network_threads) {
      const int i = 2 * pair - (pair & (distance - 1));
      if (i >= tile.count) break;
      if ((i ^ flipped_bits) < tile.count) put_in_order(shared[i], shared[i ^ flipped_bits]);
    }
    __syncthreads();
  };
  const auto halving_steps = [&](int run) {
    for (int distance = run / 2; distance > 0; distance /= 2) step(distance, distance);
  };
  if (ends_merge) {
    halving_steps(network_tile);
  } else {
    for (int run = 1; run < tile.count; run *= 2) {
      step(run, 2 * run - 1);
      halving_steps(run);
    }
  }
  for (int i = threadIdx.x; i < tile.count; i += network_threads) part[i] = shared[i];
}

class SampleSort {
 public:
  SampleSort(Workspace& gpu, Index count)
      : gpu_(gpu), sample_(gpu.scratch<Place>("sample", {pick_count(count)})), split_(gpu, count) {}

  Span<Place> run(Span<Place> places) const {
    gpu_.launch<take_sample>(thread_per(sample_.size()), places, sample_);
    sort_by_network(sample_, {.size = sample_.size()});
    gpu_.launch<pick_splitters>({.blocks = 1, .threads = bucket_count - 1}, sample_, split_.splitters());
    sort_by_network(split_.places(), split_.run(places));
    return split_.places();
  }

 private:
  void sort_by_network(Span<Place> places, const Buckets& buckets) const {
    const Launch block_per_tile{.blocks = buckets.tiles(network_tile), .threads = network_threads};
    gpu_.launch<steps_within_tiles>(block_per_tile, places, buckets, false);
    for (const Index flipped_bits : bitonic_steps(buckets.largest)) {
      if (flipped_bits < network_tile) continue;
      gpu_.launch<step_across_tiles>(block_per_tile, places, buckets, flipped_bits);
      if (flipped_bits < 2 * network_tile)
        gpu_.launch<steps_within_tiles>(block_per_tile, places, buckets, true);
    }
  }

  Workspace& gpu_;
  Buffer<Place> sample_;
  BucketSplit split_;
};

template <class T>
using SampleJob = PlaceJob<T, SampleSort>;

}  // namespace

Variant sample() {
  return variant.job<SampleJob>(
      {"sample", "sample sort: 256 buckets by a sorted sample, and a network in each"}, &Sort::Input::keys);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort
