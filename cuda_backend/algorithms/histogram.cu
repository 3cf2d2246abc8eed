#include <gpuduel/algorithms/histogram.hpp>
#include <gpuduel/cuda.cuh>

#include <bit>
#include <optional>

#include "algorithms/histogram/bin_table.hpp"
#include "primitives/tree_reduction.cuh"
#include "primitives/visit_values.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {
namespace {

/// The reduction behind the default range: two minima in one word, as bin_table_between takes them.
template <class T>
struct FiniteExtremes {
  using Value = T;
  using Partial = std::uint64_t;
  static constexpr Partial identity = ~Partial{0};

  __device__ Partial lift(T value, Index) const {
    const Key key = ordered_key(value);
    const bool is_finite = std::is_integral_v<T> || (std::bit_cast<Key>(value) & ~sign_bit) < 0x7f800000U;
    return is_finite ? Partial{~key} << 32 | key : identity;
  }
  __device__ Partial operator()(Partial a, Partial b) const {
    return Partial{umin(a >> 32, b >> 32)} << 32 | umin(static_cast<Key>(a), static_cast<Key>(b));
  }
};

struct Bins : Binning {
  Span<const Key> starts;

  __device__ bool hold(Key key) const { return first <= key && key <= last; }

  /// The last bin that starts at or below a key.
  __device__ unsigned search(Key key) const {
    unsigned low = 0;
    for (unsigned high = last_bin; low < high;) {
      const unsigned middle = (low + high + 1) / 2;
      if (starts[middle] <= key) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }
};

// Textbook: each thread searches the edges for its value, and adds one to a counter in global memory.

template <class T>
__global__ void count_values(Span<const T> values, Bins bins, Span<unsigned> counts) {
  if (thread_index() >= values.size) return;
  const Key key = ordered_key(values[thread_index()]);
  if (bins.hold(key)) atomicAdd(&counts[bins.search(key)], 1U);
}

struct GlobalCounters {
  template <class T>
  static void launch(Workspace& gpu, Span<const T> values, const Bins& bins, Span<unsigned> counts) {
    gpu.launch<count_values<T>>(thread_per(values.size), values, bins, counts);
  }
};

// Tuned: float arithmetic guesses the bin, and one look at that bin's keys confirms it.

struct alignas(8) BinKeys {
  Key start;
  Key count;

  __device__ bool hold(Key key) const { return key - start < count; }
};

__device__ BinKeys keys_of(const Bins& bins, unsigned bin) {
  const Key end = bin == bins.last_bin ? bins.last + 1 : bins.starts[bin + 1];
  return {bins.starts[bin], end - bins.starts[bin]};
}

template <class T>
__device__ unsigned guess_bin(const Bins& bins, T value) {
  float distance = 0;
  if constexpr (std::is_same_v<T, float>) {
    distance = value - value_of_key<float>(bins.first);
  } else {
    distance = static_cast<float>(ordered_key(value) - bins.first);
  }
  return umin(__float2uint_rz(fmaf(distance, bins.scale, bins.bias)), bins.last_bin);
}

/// As ordered_key, in half the instructions. A NaN keeps a key of its own, which no bin holds.
template <class T>
__device__ Key quick_key(T value) {
  if constexpr (std::is_same_v<T, float>) {
    const auto bits = std::bit_cast<Key>(value);
    return static_cast<std::int32_t>(bits) < 0 ? 0 - bits : bits + sign_bit;
  } else {
    return ordered_key(value);
  }
}

constexpr int counting_threads = 1024;
constexpr int counting_blocks = 2;

/// Shared memory holds 2^copy_bits copies of each bin's keys and counter, side by side. Neighbouring lanes
/// use different copies, so they seldom meet in one bank, however the values are spread.
template <class T>
__global__ void __launch_bounds__(counting_threads, counting_blocks)
    count_in_shared_memory(Span<const T> values, Bins bins, int copy_bits, Span<unsigned> counts) {
  const unsigned copies = 1U << copy_bits;
  const unsigned slots = (bins.last_bin + 1) * copies;
  const Span<BinKeys> keys{dynamic_shared<BinKeys>(), slots};
  const Span<unsigned> counters{dynamic_shared<unsigned>() + 2 * slots, slots};
  for (unsigned slot = threadIdx.x; slot < slots; slot += counting_threads) {
    keys[slot] = keys_of(bins, slot >> copy_bits);
    counters[slot] = 0;
  }
  __syncthreads();

  const unsigned my_copy = threadIdx.x % copies;
  visit_values(values, [&](T value, unsigned) {
    const Key key = quick_key(value);
    unsigned slot = guess_bin(bins, value) * copies + my_copy;
    if (const BinKeys guessed = keys[slot]; !guessed.hold(key)) {
      if (!bins.hold(key)) return;
      // A value next to an edge may have been rounded across it. The last bin misses only if it has all 2^32
      // keys.
      slot = key < guessed.start ? slot - copies : umin(slot + copies, slots - 1);
      if (!keys[slot].hold(key)) slot = bins.search(key) * copies + my_copy;
    }
    atomicAdd(&counters[slot], 1U);
  });
  __syncthreads();

  for (unsigned bin = threadIdx.x; bin <= bins.last_bin; bin += counting_threads) {
    unsigned total = 0;
    for (unsigned copy = 0; copy < copies; ++copy)
      total += counters[bin * copies + ((copy + bin) & (copies - 1))];
    if (total != 0) atomicAdd(&counts[bin], total);
  }
}

/// For more bins than shared memory holds.
template <class T>
__global__ void count_guessed_bins(Span<const T> values, Bins bins, Span<unsigned> counts) {
  if (thread_index() >= values.size) return;
  const T value = values[thread_index()];
  const Key key = ordered_key(value);
  if (!bins.hold(key)) return;
  const unsigned guess = guess_bin(bins, value);
  atomicAdd(&counts[keys_of(bins, guess).hold(key) ? guess : bins.search(key)], 1U);
}

struct SharedCounters {
  template <class T>
  static void launch(Workspace& gpu, Span<const T> values, const Bins& bins, Span<unsigned> counts) {
    const Index bytes_per_copy = (bins.last_bin + 1) * Index{sizeof(BinKeys) + sizeof(unsigned)};
    if (bytes_per_copy > gpu.max_shared_bytes())
      return gpu.launch<count_guessed_bins<T>>(thread_per(values.size), values, bins, counts);

    constexpr Index bytes_for_copies = Index{48} * 1024;
    int copy_bits = 0;
    while ((1 << copy_bits) < warp_size && bytes_per_copy << (copy_bits + 1) <= bytes_for_copies) ++copy_bits;
    Launch launch = visiting(gpu, values.size, counting_threads, counting_blocks);
    launch.shared_bytes = bytes_per_copy << copy_bits;
    gpu.launch<count_in_shared_memory<T>>(launch, values, bins, copy_bits, counts);
  }
};

template <class T, class Counters>
class HistogramJob final : public Job<Histogram> {
 public:
  HistogramJob(Workspace& gpu, const Input& shapes)
      : gpu_(gpu),
        bins_(shapes.bins),
        values_(gpu.input<T>("values", {shapes.values.size()})),
        starts_(shapes.range.empty() ? gpu.scratch<Key>("edges", {bins_}) : gpu.input<Key>("edges", {bins_})),
        counts_(gpu.output<unsigned>("counts", {bins_})) {
    if (shapes.range.empty()) {
      extremes_.emplace(gpu, values_.size());
    } else {
      table_ = bin_table(element_type_of<T>, bins_, shapes.range[0], shapes.range[1]);
    }
  }

  void upload(const Input& input) override {
    values_.upload(input.values);
    if (!extremes_) starts_.upload(Array<Key>(table_.starts));
  }

  void compute() override {
    if (extremes_) {
      table_ = bin_table_between(element_type_of<T>, bins_, gpu_.read(extremes_->run(values_)).front());
      gpu_.write(starts_.span(), table_.starts);
    }
    gpu_.fill_bytes(counts_.span());
    Counters::template launch<T>(gpu_, values_, Bins{table_.binning, starts_}, counts_);
  }

  Output download() override { return {.counts = counts_.download()}; }

 private:
  Workspace& gpu_;
  int bins_;
  Buffer<T> values_;
  Buffer<Key> starts_;
  Buffer<unsigned> counts_;
  std::optional<TreeReduction<FiniteExtremes<T>>> extremes_;
  BinTable table_;
};

template <class T>
using TextbookJob = HistogramJob<T, GlobalCounters>;
template <class T>
using TunedJob = HistogramJob<T, SharedCounters>;

}  // namespace

void add_histogram(Registry& registry) {
  const std::vector<std::string> sources{"cuda_backend/algorithms/histogram.cu",
                                         "common/algorithms/histogram/bin_table.cpp"};
  registry.add(variant.job<TextbookJob>(
      {"textbook", "a search of the edges and a global atomic for each value", sources},
      &Histogram::Input::values));
  registry.add(variant.job<TunedJob>(
      {"tuned", "guessed and confirmed bins, with copies of the counters in shared memory", sources},
      &Histogram::Input::values));
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
