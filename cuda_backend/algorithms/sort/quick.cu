// Quicksort without recursion, after Blelloch (1990): in each round, every segment of the list splits round
// its own pivot. A thread for each key learns from a scan how many of its segment go left.
#include <utility>

#include "algorithms/sort/place_job.cuh"
#include "numerics/philox.hpp"
#include "primitives/device_scan.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort {
namespace {

/// The part of the list in which a key will end up.
struct alignas(8) Segment {
  unsigned start;
  unsigned end;

  __device__ bool is_sorted() const { return end - start == 1; }

  /// Hashed, so that sorted input is as good as any other.
  __device__ unsigned pivot() const { return start + philox({start, end, 0, 0}, 0)[0] % (end - start); }
};

struct SegmentedList {
  Span<Place> places;
  Span<Segment> segments;
};

__global__ void start_one_segment(Span<Segment> segments) {
  const Index i = thread_index();
  if (i < segments.size) segments[i] = {0, static_cast<unsigned>(segments.size)};
}

__global__ void flag_lesser(SegmentedList list, Span<unsigned> flags) {
  const Index i = thread_index();
  if (i >= flags.size) return;
  const Segment segment = list.segments[i];
  flags[i] = !segment.is_sorted() && list.places[i] < list.places[segment.pivot()] ? 1 : 0;
}

/// `lesser[i]` counts the flags up to and including key i, so a difference of two is a segmented scan.
__global__ void split_segments(SegmentedList from, Span<const unsigned> lesser, SegmentedList to,
                               Span<unsigned> segments_split) {
  const Index i = thread_index();
  if (i >= lesser.size) return;
  const Place place = from.places[i];
  const Segment segment = from.segments[i];
  const auto move_to = [&](Index target, Segment part) {
    to.places[target] = place;
    to.segments[target] = part;
  };
  if (segment.is_sorted()) {
    move_to(i, segment);
    return;
  }

  const unsigned pivot = segment.pivot();
  const unsigned in_earlier_segments = segment.start == 0 ? 0 : lesser[segment.start - 1];
  const unsigned so_far = lesser[i] - in_earlier_segments;
  const unsigned middle = segment.start + lesser[segment.end - 1] - in_earlier_segments;
  if (i == pivot) {
    move_to(middle, {middle, middle + 1});
    atomicAdd(&segments_split[0], 1U);
  } else if (place < from.places[pivot]) {
    move_to(segment.start + so_far - 1, {segment.start, middle});
  } else {
    const Index greater_before = i - segment.start - so_far - (pivot < i ? 1 : 0);
    move_to(middle + 1 + greater_before, {middle + 1, segment.end});
  }
}

class Quicksort {
 public:
  Quicksort(Workspace& gpu, Index count)
      : gpu_(gpu),
        spare_places_(gpu.scratch<Place>("spare places", {count})),
        segments_(gpu.scratch<Segment>("segments", {count})),
        spare_segments_(gpu.scratch<Segment>("spare segments", {count})),
        lesser_(gpu.scratch<unsigned>("lesser keys", {count})),
        segments_split_(gpu.scratch<unsigned>("segments split", {1})),
        scan_(gpu, count) {}

  Span<Place> run(Span<Place> places) const {
    const Launch launch = thread_per(places.size);
    SegmentedList from{places, segments_};
    SegmentedList to{spare_places_, spare_segments_};
    gpu_.launch<start_one_segment>(launch, from.segments);
    do {
      gpu_.fill_bytes(segments_split_.span());
      gpu_.launch<flag_lesser>(launch, from, lesser_);
      scan_.inclusive(lesser_, lesser_);
      gpu_.launch<split_segments>(launch, from, lesser_, to, segments_split_);
      std::swap(from, to);
    } while (gpu_.read(segments_split_.span())[0] > 0);
    return from.places;
  }

 private:
  Workspace& gpu_;
  Buffer<Place> spare_places_;
  Buffer<Segment> segments_;
  Buffer<Segment> spare_segments_;
  Buffer<unsigned> lesser_;
  Buffer<unsigned> segments_split_;
  DeviceScan<Add<unsigned>> scan_;
};

template <class T>
using QuickJob = PlaceJob<T, Quicksort>;

}  // namespace

Variant quick() {
  return variant.job<QuickJob>({"quick", "quicksort, all segments at once by a segmented scan"},
                               &Sort::Input::keys);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort
