#include <gpuduel/algorithms/select.hpp>
#include <gpuduel/cuda.cuh>

#include "algorithms/select/sampling.cuh"
#include "algorithms/select/selection.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {
namespace {

// Textbook: QuickSelect without moving anything. The host steers by one count for each pivot.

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

template <class T>
class SamplingJob final : public Job<Select> {
 public:
  SamplingJob(Workspace& gpu, const Input& shapes)
      : gpu_(gpu),
        rank_(static_cast<unsigned>(shapes.k_or_median() - 1)),
        values_(gpu.input<T>("values", {shapes.values.size()})),
        candidates_(gpu.scratch<Key>("candidates", {room_for_candidates(gpu, values_.size())})),
        notes_(gpu.scratch<SelectNotes>("notes", {1})),
        answer_(gpu.output<T>("value", {1})) {}

  void upload(const Input& input) override { values_.upload(input.values); }

  void compute() override {
    gpu_.fill_bytes(notes_.span());
    if (candidates_.size() > 0) {
      gpu_.launch<bracket_by_sample<T>>({.blocks = 2, .threads = select_threads}, values_, rank_, notes_);
      gpu_.launch<filter_by_bracket<T>>(
          {.blocks = ceil_div(values_.size(), FilterTiles::size), .threads = FilterTiles::threads}, values_,
          notes_, candidates_);
    }
    const Launch launch = visiting(gpu_, values_.size(), select_threads, 2);
    for (int round = 0; round < select_rounds; ++round)
      gpu_.launch<narrow_keys<T>>(launch, values_, candidates_, rank_, round, notes_, answer_);
    if constexpr (std::is_same_v<T, float>) {
      for (int round = 0; round < select_rounds; ++round)
        gpu_.launch<narrow_ties<T>>(launch, values_, round, notes_, answer_);
    }
  }

  Output download() override { return {.value = answer_.download()[0]}; }

 private:
  /// A bracket holds about a twentieth of the values. A short list is read three times sooner than sampled.
  static Index room_for_candidates(const Workspace& gpu, Index count) {
    return count >= Index{16384} * gpu.multiprocessors() ? count / 8 + FilterTiles::size : 0;
  }

  Workspace& gpu_;
  unsigned rank_;
  Buffer<T> values_;
  Buffer<Key> candidates_;
  Buffer<SelectNotes> notes_;
  Buffer<T> answer_;
};

}  // namespace

void add_select(Registry& registry) {
  const std::string jobs = "cuda_backend/algorithms/select.cu";
  registry.add(variant.job<QuickSelectJob>({"textbook",
                                            "randomised QuickSelect by two-sided counts",
                                            {jobs, "common/algorithms/select/selection.cpp"}},
                                           &Select::Input::values));
  registry.add(variant.job<SamplingJob>({"tuned",
                                         "a sample, one filtering pass, and radix selection among the rest",
                                         {"cuda_backend/algorithms/select/sampling.cuh", jobs}},
                                        &Select::Input::values));
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
