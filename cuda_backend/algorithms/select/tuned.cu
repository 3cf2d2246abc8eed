// Selection in one pass over the values. A sample brackets the answer, a filter keeps the few values inside
// the bracket, and radix selection finishes among those. The host never waits: kernels leave notes for the
// next.
#include <gpuduel/algorithms/select.hpp>

#include "algorithms/select/selection.hpp"
#include "primitives/block_scan.cuh"
#include "primitives/visit_values.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::select {

constexpr int select_threads = 512;
constexpr int bucket_bits = 11;
constexpr int buckets = 1 << bucket_bits;
/// So many rounds narrow any 32-bit numbers down to one.
constexpr int select_rounds = 3;

/// The wanted number is one of first...last, and `rank` of the numbers in there come before it.
struct Window {
  unsigned first;
  unsigned last;
  unsigned rank;

  __device__ bool is_closed() const { return first == last; }
  __device__ bool holds(unsigned number) const { return number - first <= last - first; }
  __device__ int bucket_shift() const { return max(32 - __clz(last - first) - bucket_bits, 0); }
};

/// All zero at the start.
struct SelectNotes {
  /// In the high half the number of keys below the bracket, and in the low half of those inside.
  unsigned long long tally;
  Key bracket[2];
  /// The rounds over keys, and then those over the positions of ties.
  struct Round {
    unsigned counts[buckets];
    unsigned finished_blocks;
    Window result;
  } rounds[2 * select_rounds];
};

__device__ void clear_buckets(unsigned* counts) {
  for (unsigned bucket = threadIdx.x; bucket < buckets; bucket += select_threads) counts[bucket] = 0;
  __syncthreads();
}

/// The bucket of a window that holds the wanted number. Every thread of the block calls it and gets it.
__device__ Window narrowed(Window window, const unsigned* counts) {
  constexpr int buckets_per_thread = buckets / select_threads;
  __shared__ Window found;
  const unsigned first_bucket = threadIdx.x * buckets_per_thread;
  unsigned of_mine = 0;
  for (int i = 0; i < buckets_per_thread; ++i) of_mine += counts[first_bucket + i];
  unsigned before = exclusive_scan_block<select_threads>(Add<unsigned>{}, of_mine).before;

  if (before <= window.rank && window.rank < before + of_mine) {
    unsigned bucket = first_bucket;
    while (before + counts[bucket] <= window.rank) before += counts[bucket++];
    const unsigned first = window.first + (bucket << window.bucket_shift());
    const unsigned width = umin((1U << window.bucket_shift()) - 1, window.last - first);
    found = {.first = first, .last = first + width, .rank = window.rank - before};
  }
  __syncthreads();
  return found;
}

/// Two blocks read the same sample, and each selects one end of the bracket from it. The answer's rank in the
/// sample has a deviation of at most sqrt(sample_size) / 2, and the bracket reaches four of those each way.
template <class T>
__global__ void __launch_bounds__(select_threads)
    bracket_by_sample(Span<const T> values, unsigned rank, Span<SelectNotes> notes) {
  constexpr int reach = 181;
  constexpr int samples_per_thread = sample_size / select_threads;
  __shared__ unsigned counts[buckets];
  Key& end = notes[0].bracket[blockIdx.x];
  const Index rank_in_sample = Index{rank} * sample_size / values.size + (blockIdx.x == 0 ? -reach : reach);
  if (rank_in_sample < 0 || rank_in_sample >= sample_size) {
    if (threadIdx.x == 0) end = rank_in_sample < 0 ? 0 : ~Key{0};
    return;
  }

  T samples[samples_per_thread];
#pragma unroll
  for (int i = 0; i < samples_per_thread; ++i)
    samples[i] = values[sample_position(i * select_threads + threadIdx.x, values.size)];

  Window window{.first = 0, .last = ~0U, .rank = static_cast<unsigned>(rank_in_sample)};
  while (!window.is_closed()) {
    clear_buckets(counts);
#pragma unroll
    for (const T sample : samples) {
      const Key key = ordered_key(sample);
      if (window.holds(key)) atomicAdd(&counts[(key - window.first) >> window.bucket_shift()], 1U);
    }
    __syncthreads();
    window = narrowed(window, counts);
  }
  if (threadIdx.x == 0) end = window.first;
}

struct FilterTiles {
  static constexpr int threads = 256;
  static constexpr int per_thread = 32;
  static constexpr Index size = Index{threads} * per_thread;
};

/// Counts the keys below the bracket and copies those inside it, in any order, as long as they fit.
template <class T>
__global__ void __launch_bounds__(FilterTiles::threads, 4)
    filter_by_bracket(Span<const T> values, Span<SelectNotes> notes, Span<Key> candidates) {
  constexpr int threads = FilterTiles::threads;
  constexpr int per_thread = FilterTiles::per_thread;
  __shared__ unsigned tile_start;
  const Window bracket{.first = notes[0].bracket[0], .last = notes[0].bracket[1]};

  const Index first = blockIdx.x * FilterTiles::size + 4 * threadIdx.x;
  const bool is_whole = (blockIdx.x + 1) * FilterTiles::size <= values.size;
  Key keys[per_thread];
  if (is_whole) {
#pragma unroll
    for (int load = 0; load < per_thread / 4; ++load) {
      const Four<T> four = values.template as<Four<T>>()[first / 4 + load * threads];
#pragma unroll
      for (int i = 0; i < 4; ++i) keys[4 * load + i] = ordered_key(four.at[i]);
    }
  } else {
    // The padding comes after every value, so it changes no value's rank.
#pragma unroll
    for (int i = 0; i < per_thread; ++i) {
      const Index position = first + i / 4 * 4 * threads + i % 4;
      keys[i] = position < values.size ? ordered_key(values[position]) : ~Key{0};
    }
  }

  constexpr unsigned one_below = 1 << 16;
  unsigned tally = 0;
#pragma unroll
  for (const Key key : keys) {
    if (key < bracket.first) tally += one_below;
    if (bracket.holds(key)) ++tally;
  }
  const Scanned<unsigned> tallies = exclusive_scan_block<threads>(Add<unsigned>{}, tally);
  const unsigned inside = tallies.total % one_below;
  if (threadIdx.x == 0) {
    const unsigned long long below = tallies.total / one_below;
    tile_start = static_cast<unsigned>(atomicAdd(&notes[0].tally, below << 32 | inside));
  }
  __syncthreads();

  if (Index{tile_start} + inside > candidates.size) return;
  unsigned next = tile_start + tallies.before % one_below;
#pragma unroll
  for (const Key key : keys) {
    if (bracket.holds(key)) candidates[next++] = key;
  }
}

/// Adds a block's counts to the round's. In the last block to do so it returns true, with the totals in
/// `counts`.
__device__ bool pool_counts(unsigned* counts, SelectNotes::Round& round) {
  __syncthreads();
  for (unsigned bucket = threadIdx.x; bucket < buckets; bucket += select_threads) {
    if (counts[bucket] != 0) atomicAdd(&round.counts[bucket], counts[bucket]);
  }
  __threadfence();
  __syncthreads();
  const bool is_last = threadIdx.x == 0 && atomicAdd(&round.finished_blocks, 1U) == gridDim.x - 1;
  if (__syncthreads_or(is_last ? 1 : 0) == 0) return false;
  __threadfence();
  for (unsigned bucket = threadIdx.x; bucket < buckets; bucket += select_threads)
    counts[bucket] = peek(round.counts[bucket]);
  __syncthreads();
  return true;
}

/// One round of radix selection. `count(add)` calls `add` with this block's share of the numbers. Returns
/// true in the one thread that has stored the round's result.
template <class Count>
__device__ bool narrow(Window window, SelectNotes::Round& round, const Count& count) {
  __shared__ unsigned counts[buckets];
  if (window.is_closed()) {
    if (blockIdx.x != 0) return false;
  } else {
    clear_buckets(counts);
    count([&, shift = window.bucket_shift()](unsigned number) {
      if (window.holds(number)) atomicAdd(&counts[(number - window.first) >> shift], 1U);
    });
    if (!pool_counts(counts, round)) return false;
    window = narrowed(window, counts);
  }
  if (threadIdx.x == 0) round.result = window;
  return threadIdx.x == 0;
}

/// Narrows the keys down. It reads all the values if the bracket missed or its candidates did not fit.
template <class T>
__global__ void __launch_bounds__(select_threads)
    narrow_keys(Span<const T> values, Span<const Key> candidates, unsigned rank, int round,
                Span<SelectNotes> notes, Span<T> answer) {
  SelectNotes& note = notes[0];
  const auto below = static_cast<unsigned>(note.tally >> 32);
  const auto inside = static_cast<unsigned>(note.tally);
  const bool is_hit = below <= rank && rank - below < inside;
  const Window first_window =
      is_hit ? Window{note.bracket[0], note.bracket[1], rank - below} : Window{0, ~0U, rank};

  const Window window = round == 0 ? first_window : note.rounds[round - 1].result;
  const bool has_result = narrow(window, note.rounds[round], [&](const auto& add) {
    if (is_hit && inside <= candidates.size) {
      visit_values(candidates.subspan(0, inside), [&](Key key, unsigned) { add(key); });
    } else {
      visit_values(values, [&](T value, unsigned) { add(ordered_key(value)); });
    }
  });
  if (has_result) answer[0] = value_of_key<T>(note.rounds[round].result.first);
}

/// Zeros and NaNs tie although their bits differ. If the answer is one of them, this narrows down its
/// position.
template <std::floating_point T>
__global__ void __launch_bounds__(select_threads)
    narrow_ties(Span<const T> values, int round, Span<SelectNotes> notes, Span<T> answer) {
  SelectNotes::Round* const rounds = notes[0].rounds + select_rounds;
  const Window keys = rounds[-1].result;
  if (!is_shared_by_floats(keys.first)) return;

  const Window window =
      round == 0 ? Window{0, static_cast<unsigned>(values.size - 1), keys.rank} : rounds[round - 1].result;
  const bool has_result = narrow(window, rounds[round], [&](const auto& add) {
    const unsigned start = window.first / 4 * 4;
    visit_values(values.subspan(start, window.last - start + 1), [&](T value, unsigned position) {
      if (ordered_key(value) == keys.first) add(start + position);
    });
  });
  if (has_result) answer[0] = values[rounds[round].result.first];
}

template <class T>
class SamplingJob final : public Job<Select> {
 public:
  SamplingJob(Workspace& gpu, const Input& shapes)
      : gpu_(gpu),
        rank_(static_cast<unsigned>(shapes.k_or_median() - 1)),
        values_(gpu.input<T>("values", {shapes.values.size()})),
        candidates_(gpu.scratch<Key>("candidates", {most_candidates(gpu, values_.size())})),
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
  /// A bracket holds about a twentieth of the values. For a short list, three readings are quicker than a
  /// sample.
  static Index most_candidates(const Workspace& gpu, Index count) {
    return count >= Index{16384} * gpu.multiprocessors() ? count / 8 + FilterTiles::size : 0;
  }

  Workspace& gpu_;
  unsigned rank_;
  Buffer<T> values_;
  Buffer<Key> candidates_;
  Buffer<SelectNotes> notes_;
  Buffer<T> answer_;
};

Variant tuned() {
  return variant.job<SamplingJob>(
      {"tuned", "a sample, one filtering pass, and radix selection among the rest"}, &Select::Input::values);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::select
