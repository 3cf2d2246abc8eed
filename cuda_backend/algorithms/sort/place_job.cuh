// What the comparison sorts share. They sort places, which are keys joined with their positions. No two
// places tie, so every method is stable, and none stalls on equal keys.
#pragma once

#include "algorithms/sort/job.cuh"
#include "numerics/places.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort {

template <class T>
__global__ void find_places(Span<const T> keys, Span<Place> places) {
  const Index i = thread_index();
  if (i < keys.size) places[i] = place_of(ordered_key(keys[i]), i);
}

/// `indices` is empty if they are not wanted.
template <class T>
__global__ void unpack_places(Span<const Place> places, Span<const T> keys, Span<T> sorted,
                              Span<unsigned> indices) {
  const Index i = thread_index();
  if (i >= places.size) return;
  const Key key = key_in(places[i]);
  const auto index = static_cast<unsigned>(places[i]);
  // A key lacks only the sign of a zero and the bits of a NaN, so only those are fetched from afar.
  const bool lacks_bits = std::is_same_v<T, float> && (key == ordered_key(0.0F) || key == nan_key);
  sorted[i] = lacks_bits ? keys[index] : value_of_key<T>(key);
  if (indices.size > 0) indices[i] = index;
}

/// A `Method` is made from the workspace and the count. Its `run` takes at least one place, and returns the
/// sorted list, which may be the same memory.
template <class T, class Method>
class PlaceJob final : public SortJob<T> {
 public:
  PlaceJob(Workspace& gpu, const Sort::Input& shapes)
      : SortJob<T>(gpu, shapes),
        gpu_(gpu),
        places_(gpu.scratch<Place>("places", {shapes.keys.size()})),
        method_(gpu, places_.size()) {}

  void compute() override {
    if (places_.size() == 0) return;
    const Launch launch = thread_per(places_.size());
    gpu_.launch<find_places<T>>(launch, this->unsorted(), places_);
    const Span<Place> in_order = method_.run(places_);
    gpu_.launch<unpack_places<T>>(launch, in_order, this->unsorted(), this->sorted(), this->indices());
  }

 private:
  Workspace& gpu_;
  Buffer<Place> places_;
  Method method_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort
