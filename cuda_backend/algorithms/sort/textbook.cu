// Batcher's bitonic network: a launch for each step, and a thread for each key. It sorts places, which are
// keys joined with their positions, and that makes it stable.
#include "algorithms/sort/place_job.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort {
namespace {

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

class BitonicNetwork {
 public:
  BitonicNetwork(Workspace& gpu, Index count) : gpu_(gpu), steps_(bitonic_steps(count)) {}

  Span<Place> run(Span<Place> places) const {
    for (const Index flipped_bits : steps_)
      gpu_.launch<compare_and_swap>(thread_per(places.size), places, flipped_bits);
    return places;
  }

 private:
  Workspace& gpu_;
  std::vector<Index> steps_;
};

template <class T>
using BitonicJob = PlaceJob<T, BitonicNetwork>;

}  // namespace

Variant textbook() {
  return variant.job<BitonicJob>({"textbook", "the bitonic network, a launch a step"}, &Sort::Input::keys);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort
