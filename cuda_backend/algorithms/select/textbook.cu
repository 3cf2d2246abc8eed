// QuickSelect without moving anything. In each round the host has a pivot drawn from the candidates, has
// those up to it counted, and keeps the side that holds the answer. Each kernel has a thread for every value.
#include <gpuduel/algorithms/select.hpp>
#include <gpuduel/cuda.cuh>

#include "algorithms/select/selection.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::select {
namespace {

/// Unsigned long long is what CUDA's 64-bit atomics take.
using Word = unsigned long long;

template <class T>
__device__ bool is_my_value_in(Places places, Span<const T> values) {
  const Index i = thread_index();
  return i < values.size && places.contains(place_of(ordered_key(values[i]), i));
}

/// Each candidate draws a lot, and the least wins. The low half of the winner is its position.
template <class T>
__global__ void draw_pivot(Span<const T> values, Places places, std::uint32_t seed, Span<Word> winner) {
  if (!is_my_value_in(places, values)) return;
  const auto position = static_cast<std::uint32_t>(thread_index());
  const Word lot = Word{scramble(position ^ seed)} << 32 | position;
  if (lot < peek(winner[0])) atomicMin(&winner[0], lot);
}

template <class T>
__global__ void count_within(Span<const T> values, Places places, Span<Word> count) {
  const int of_block = __syncthreads_count(is_my_value_in(places, values) ? 1 : 0);
  if (threadIdx.x == 0 && of_block != 0) atomicAdd(&count[0], static_cast<Word>(of_block));
}

template <class T>
class QuickSelectJob final : public Job<Select> {
 public:
  QuickSelectJob(Workspace& gpu, const Input& shapes)
      : gpu_(gpu),
        k_(shapes.k_or_median()),
        values_(gpu.input<T>("values", {shapes.values.size()})),
        word_(gpu.scratch<Word>("pivot or count", {1})) {}

  void upload(const Input& input) override { values_.upload(input.values); }

  void compute() override {
    answer_ =
        quick_select(k_, {.draw = [this](Places places, std::uint32_t seed) { return draw(places, seed); },
                          .count = [this](Places places) { return count(places); }});
  }

  Output download() override { return {.value = answer_}; }

 private:
  Pivot draw(Places places, std::uint32_t seed) {
    gpu_.fill_bytes(word_.span(), 0xff);
    gpu_.launch<draw_pivot<T>>(thread_per(values_.size()), values_, places, seed, word_);
    const auto position = static_cast<std::uint32_t>(gpu_.read(word_.span()).front());
    return {.value = gpu_.read(values_.span().subspan(position, 1)).front(), .position = position};
  }

  Index count(Places places) {
    gpu_.fill_bytes(word_.span());
    gpu_.launch<count_within<T>>(thread_per(values_.size()), values_, places, word_);
    return static_cast<Index>(gpu_.read(word_.span()).front());
  }

  Workspace& gpu_;
  Index k_;
  Buffer<T> values_;
  Buffer<Word> word_;
  Scalar answer_;
};

}  // namespace

Variant textbook() {
  return variant.job<QuickSelectJob>({"textbook", "randomised QuickSelect by two-sided counts"},
                                     &Select::Input::values);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::select
