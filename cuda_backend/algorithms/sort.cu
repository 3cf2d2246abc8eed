#include <gpuduel/algorithms/sort.hpp>
#include <gpuduel/cuda.cuh>

#include <bit>

#include "algorithms/sort/one_sweep.cuh"
#include "numerics/places.hpp"
#include "primitives/device_scan.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {
namespace {

/// The input and the outputs, which all variants have alike.
template <class T>
class SortJob : public Job<Sort> {
 public:
  SortJob(Workspace& gpu, const Input& shapes)
      : gpu_(gpu),
        with_indices_(shapes.indices),
        unsorted_(gpu.input<T>("keys", {shapes.keys.size()})),
        keys_(gpu.output<T>("sorted keys", {count()})),
        indices_(gpu.output<unsigned>("indices", {index_count()})) {}

  void upload(const Input& input) final { unsorted_.upload(input.keys); }

  Output download() final {
    return {.keys = keys_.download(),
            .indices = with_indices_ ? std::optional(indices_.download()) : std::nullopt};
  }

 protected:
  Workspace& gpu() const { return gpu_; }
  Index count() const { return unsorted_.size(); }
  Index index_count() const { return with_indices_ ? count() : 0; }
  KeyList<T> unsorted() const { return {.keys = unsorted_}; }
  KeyList<T> sorted() const { return {.keys = keys_, .indices = indices_}; }

 private:
  Workspace& gpu_;
  bool with_indices_;
  Buffer<T> unsorted_;
  Buffer<T> keys_;
  Buffer<unsigned> indices_;
};

// Textbook: Batcher's bitonic network, one launch a step. It sorts places, which makes it stable.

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

template <class T>
__global__ void gather_keys(Span<const Place> places, Span<const T> keys, KeyList<T> to) {
  const Index i = thread_index();
  if (i >= places.size) return;
  const auto index = static_cast<unsigned>(places[i]);
  to.keys[i] = keys[index];
  if (to.indices.size > 0) to.indices[i] = index;
}

template <class T>
class BitonicJob final : public SortJob<T> {
 public:
  BitonicJob(Workspace& gpu, const Sort::Input& shapes)
      : SortJob<T>(gpu, shapes), places_(gpu.scratch<Place>("places", {shapes.keys.size()})) {}

  void compute() override {
    Workspace& gpu = this->gpu();
    const Launch launch = thread_per(places_.size());
    gpu.launch<find_places<T>>(launch, this->unsorted().keys, places_);
    for (const Index flipped_bits : bitonic_steps(places_.size()))
      gpu.launch<compare_and_swap>(launch, places_, flipped_bits);
    gpu.launch<gather_keys<T>>(launch, places_, this->unsorted().keys, this->sorted());
  }

 private:
  Buffer<Place> places_;
};

/// The radix sorts move the keys to and fro between a spare list and the output.
template <class T>
class RadixJob : public SortJob<T> {
 public:
  RadixJob(Workspace& gpu, const Sort::Input& shapes)
      : SortJob<T>(gpu, shapes),
        spare_keys_(gpu.scratch<T>("spare keys", {this->count()})),
        spare_indices_(gpu.scratch<unsigned>("spare indices", {this->index_count()})) {}

 protected:
  /// An even number of passes ends in the output.
  KeyList<T> after_passes(int passes) const {
    if (passes == 0) return this->unsorted();
    return passes % 2 == 0 ? this->sorted() : KeyList<T>{.keys = spare_keys_, .indices = spare_indices_};
  }

 private:
  Buffer<T> spare_keys_;
  Buffer<unsigned> spare_indices_;
};

// Split: for each bit from the lowest, the keys with a 0 move in front of those with a 1.

template <class T>
__global__ void flag_zeros(Span<const T> keys, int bit, Span<unsigned> flags) {
  const Index i = thread_index();
  if (i < keys.size) flags[i] = ~ordered_key(keys[i]) >> bit & 1;
}

/// `zeros[i]` counts the zeros up to and including key i.
template <class T>
__global__ void split_keys(KeyList<T> from, int bit, Span<const unsigned> zeros, KeyList<T> to) {
  const Index i = thread_index();
  if (i >= zeros.size) return;
  const T key = from.keys[i];
  const bool is_one = (ordered_key(key) >> bit & 1) != 0;
  const Index place = is_one ? zeros[zeros.size - 1] + i - zeros[i] : zeros[i] - 1;
  to.keys[place] = key;
  if (to.indices.size > 0)
    to.indices[place] = from.indices.size > 0 ? from.indices[i] : static_cast<unsigned>(i);
}

template <class T>
class SplitJob final : public RadixJob<T> {
 public:
  SplitJob(Workspace& gpu, const Sort::Input& shapes)
      : RadixJob<T>(gpu, shapes),
        zeros_(gpu.scratch<unsigned>("zeros", {shapes.keys.size()})),
        scan_(gpu, shapes.keys.size()) {}

  void compute() override {
    Workspace& gpu = this->gpu();
    const Launch launch = thread_per(zeros_.size());
    for (int bit = 0; bit < 32; ++bit) {
      const KeyList<T> from = this->after_passes(bit);
      gpu.launch<flag_zeros<T>>(launch, from.keys, bit, zeros_);
      scan_.inclusive(zeros_, zeros_);
      gpu.launch<split_keys<T>>(launch, from, bit, zeros_, this->after_passes(bit + 1));
    }
  }

 private:
  Buffer<unsigned> zeros_;
  DeviceScan<Add<unsigned>> scan_;
};

template <class T>
class OneSweepJob final : public RadixJob<T> {
 public:
  OneSweepJob(Workspace& gpu, const Sort::Input& shapes)
      : RadixJob<T>(gpu, shapes),
        tiles_(ceil_div(this->count(), shapes.indices ? SweepTiles<true>::size : SweepTiles<false>::size)),
        digits_(gpu.scratch<DigitCounts>("digit counts", {1})),
        notes_(gpu.scratch<unsigned>("tile notes", {digits_per_key * tiles_ * radix})) {}

  void compute() override {
    Workspace& gpu = this->gpu();
    gpu.fill_bytes(digits_.span());
    gpu.fill_bytes(notes_.span());
    gpu.launch<count_digits<T>>(visiting(gpu, this->count(), digit_counting_threads, 4),
                                this->unsorted().keys, digits_);
    gpu.launch<scan_digit_totals<>>({.blocks = digits_per_key, .threads = radix}, digits_);
    if (this->index_count() > 0) {
      sweep_all_digits<SweepTiles<true>>(gpu);
    } else {
      sweep_all_digits<SweepTiles<false>>(gpu);
    }
  }

 private:
  template <class Tiles>
  void sweep_all_digits(Workspace& gpu) {
    for (int position = 0; position < digits_per_key; ++position) {
      gpu.launch<sweep<T, Tiles>>(
          {.blocks = tiles_, .threads = Tiles::threads, .shared_bytes = sizeof(SweepMemory<T, Tiles>)},
          this->after_passes(position), this->after_passes(position + 1), position, digits_,
          notes_.span().subspan(position * tiles_ * radix, tiles_ * radix));
    }
  }

  Index tiles_;
  Buffer<DigitCounts> digits_;
  Buffer<unsigned> notes_;
};

}  // namespace

void add_sort(Registry& registry) {
  const std::string jobs = "cuda_backend/algorithms/sort.cu";
  constexpr auto keys = &Sort::Input::keys;
  registry.add(variant.job<BitonicJob>({"textbook", "the bitonic network, a launch a step", {jobs}}, keys));
  registry.add(variant.job<SplitJob>({"split",
                                      "radix sort by prefix counting, a bit at a time",
                                      {jobs, "cuda_backend/primitives/device_scan.cuh"}},
                                     keys));
  registry.add(variant.job<OneSweepJob>({"tuned",
                                         "radix sort with one sweep for each 8-bit digit",
                                         {"cuda_backend/algorithms/sort/one_sweep.cuh", jobs}},
                                        keys));
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
