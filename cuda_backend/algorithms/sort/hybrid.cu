// Bucket sort and then merge sort, after Sintorn and Assarsson (2008). A histogram over the range of the keys
// gives the edges of 256 buckets, which spares the merge sort up to eight of its passes.
#include "algorithms/sort/bucket_split.cuh"
#include "algorithms/sort/merge_runs.cuh"
#include "algorithms/sort/place_job.cuh"
#include "primitives/reduction.cuh"
#include "primitives/visit_values.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort {
namespace {

constexpr int histogram_threads = 256;

/// `extremes` gets the least key and the complement of the greatest.
__global__ void find_extremes(Span<const Place> places, Span<Key> extremes) {
  Key least[2] = {~Key{0}, ~Key{0}};
  visit_values(places, [&](Place place, unsigned) {
    least[0] = min(least[0], key_in(place));
    least[1] = min(least[1], ~key_in(place));
  });
  for (int end = 0; end < 2; ++end) {
    const Key of_warp = reduce_warp([](Key a, Key b) { return min(a, b); }, least[end]);
    if (lane_index() == 0) atomicMin(&extremes[end], of_warp);
  }
}

/// Equal bins from the least key on, as narrow as a power of two can make them.
struct KeyBins {
  Key lowest;
  Key highest;
  int shift = 0;

  __device__ explicit KeyBins(Span<const Key> extremes) : lowest(extremes[0]), highest(~extremes[1]) {
    shift = max(0, 32 - __clz(static_cast<int>(highest - lowest)) - key_bin_bits);
  }

  __device__ unsigned bin_of(Key key) const { return (key - lowest) >> shift; }
  __device__ Key first_key_of(unsigned bin) const { return lowest + (bin << shift); }
};

__global__ void count_bins(Span<const Place> places, Span<const Key> extremes, Span<unsigned> histogram) {
  __shared__ unsigned counts[key_bins];
  for (int bin = threadIdx.x; bin < key_bins; bin += histogram_threads) counts[bin] = 0;
  __syncthreads();
  const KeyBins bins(extremes);
  visit_values(places, [&](Place place, unsigned) { atomicAdd(&counts[bins.bin_of(key_in(place))], 1U); });
  __syncthreads();
  for (int bin = threadIdx.x; bin < key_bins; bin += histogram_threads) {
    if (counts[bin] != 0) atomicAdd(&histogram[bin], counts[bin]);
  }
}

/// A bucket starts with the first bin that has more than the earlier buckets' share of the keys below it.
__global__ void find_edges(Span<const unsigned> keys_below, Span<const Key> extremes, Index count,
                           Span<Place> splitters) {
  const KeyBins bins(extremes);
  const Index share = (threadIdx.x + 1) * count / bucket_count;
  const unsigned first =
      binary_search(0U, bins.bin_of(bins.highest), [&](unsigned bin) { return keys_below[bin] <= share; });
  splitters[threadIdx.x] = place_of(bins.first_key_of(first), 0);
}

class HybridSort {
 public:
  HybridSort(Workspace& gpu, Index count)
      : gpu_(gpu),
        extremes_(gpu.scratch<Key>("extremes", {2})),
        histogram_(gpu.scratch<unsigned>("histogram", {key_bins})),
        scan_(gpu, key_bins),
        split_(gpu, count),
        merge_(gpu, count, bucket_count) {}

  Span<Place> run(Span<Place> places) const {
    const Launch over_all = visiting(gpu_, places.size, histogram_threads, 4);
    gpu_.fill_bytes(extremes_.span(), 0xff);
    gpu_.fill_bytes(histogram_.span());
    gpu_.launch<find_extremes>(over_all, places, extremes_);
    gpu_.launch<count_bins>(over_all, places, extremes_, histogram_);
    scan_.exclusive(histogram_, histogram_);
    gpu_.launch<find_edges>({.blocks = 1, .threads = bucket_count - 1}, histogram_, extremes_, places.size,
                            split_.splitters());
    merge_.run(split_.places(), split_.run(places), places);
    return places;
  }

 private:
  Workspace& gpu_;
  Buffer<Key> extremes_;
  Buffer<unsigned> histogram_;
  DeviceScan<Add<unsigned>> scan_;
  BucketSplit split_;
  MergeSort<Place> merge_;
};

template <class T>
using HybridJob = PlaceJob<T, HybridSort>;

}  // namespace

Variant hybrid() {
  return variant.job<HybridJob>({"hybrid", "256 buckets by a histogram, and a merge sort in each"},
                                &Sort::Input::keys);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort
