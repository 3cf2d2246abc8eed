// Batcher's bitonic network: a launch for each step, and a thread for each key. It sorts places, which are
// keys joined with their positions, and that makes it stable.
#include <optional>

#include <gpuduel/algorithms/sort.hpp>
#include <gpuduel/cuda.cuh>

#include "numerics/places.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort {
namespace {

template <class T>
__global__ void find_places(Span<const T> keys, Span<Place> places) {
  const Index i = thread_index();
  if (i < keys.size) places[i] = place_of(ordered_key(keys[i]), i);
}

/// Every comparison puts the lesser first, so a partner past the end can be left out like an infinite key.
__global__ void compare_and_swap(Span<Place> places, Index flipped_bits) {
  const Index i = thread_index();
  const Index partner = i ^ flipped_bits;
  if (partner < i || partner >= places.size) return;
  const Place first = places[i];
  const Place second = places[partner];
  if (first < second) return;
  places[i] = second;
  places[partner] = first;
}

/// Fetches the key behind each sorted place, with all its bits. `indices` is empty if they are not wanted.
template <class T>
__global__ void gather_keys(Span<const Place> places, Span<const T> keys, Span<T> sorted,
                            Span<unsigned> indices) {
  const Index i = thread_index();
  if (i >= places.size) return;
  const auto index = static_cast<unsigned>(places[i]);
  sorted[i] = keys[index];
  if (indices.size > 0) indices[i] = index;
}

template <class T>
class BitonicJob final : public Job<Sort> {
 public:
  BitonicJob(Workspace& gpu, const Input& shapes)
      : gpu_(gpu),
        with_indices_(shapes.indices),
        keys_(gpu.input<T>("keys", {shapes.keys.size()})),
        sorted_(gpu.output<T>("sorted keys", {keys_.size()})),
        indices_(gpu.output<unsigned>("indices", {with_indices_ ? keys_.size() : 0})),
        places_(gpu.scratch<Place>("places", {keys_.size()})) {}

  void upload(const Input& input) override { keys_.upload(input.keys); }

  void compute() override {
    const Launch launch = thread_per(keys_.size());
    gpu_.launch<find_places<T>>(launch, keys_, places_);
    for (const Index flipped_bits : bitonic_steps(keys_.size()))
      gpu_.launch<compare_and_swap>(launch, places_, flipped_bits);
    gpu_.launch<gather_keys<T>>(launch, places_, keys_, sorted_, indices_);
  }

  Output download() override {
    return {.keys = sorted_.download(),
            .indices = with_indices_ ? std::optional(indices_.download()) : std::nullopt};
  }

 private:
  Workspace& gpu_;
  bool with_indices_;
  Buffer<T> keys_;
  Buffer<T> sorted_;
  Buffer<unsigned> indices_;
  Buffer<Place> places_;
};

}  // namespace

Variant textbook() {
  return variant.job<BitonicJob>({"textbook", "the bitonic network, a launch a step"}, &Sort::Input::keys);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort
