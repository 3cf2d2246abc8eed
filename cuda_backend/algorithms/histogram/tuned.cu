// Each block counts in shared memory, and adds its totals to the output at the end.
#include "algorithms/histogram/guess.cuh"
#include "algorithms/histogram/many_bins.cuh"
#include "primitives/resident_blocks.cuh"
#include "primitives/visit_values.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::histogram {
namespace {

constexpr int counting_threads = 1024;
constexpr int counting_blocks = 2;

/// Shared memory holds 2^copy_bits copies of each bin's keys and counter, side by side. Neighbouring lanes
/// use different copies, so they seldom meet in one bank, however the values are spread.
template <class T>
__global__ void __launch_bounds__(counting_threads, resident_blocks(counting_threads, counting_blocks))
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

template <class T>
class SharedCountersJob final : public Job<Histogram> {
 public:
  SharedCountersJob(Workspace& gpu, const Input& shapes)
      : gpu_(gpu),
        values_(gpu.input<T>("values", {shapes.values.size()})),
        counts_(gpu.output<unsigned>("counts", {shapes.bins})),
        edges_(gpu, shapes) {}

  void upload(const Input& input) override {
    values_.upload(input.values);
    edges_.upload();
  }

  void compute() override {
    const Bins bins = edges_.bins_for(values_);
    gpu_.fill_bytes(counts_.span());
    const Index bytes_per_copy = (bins.last_bin + 1) * Index{sizeof(BinKeys) + sizeof(unsigned)};
    if (bytes_per_copy > gpu_.max_shared_bytes()) {
      count_many_bins<T>(gpu_, values_, bins, counts_);
      return;
    }

    constexpr Index bytes_for_copies = Index{48} * 1024;
    int copy_bits = 0;
    while ((1 << copy_bits) < warp_size && bytes_per_copy << (copy_bits + 1) <= bytes_for_copies) ++copy_bits;
    Launch launch = visiting(gpu_, values_.size(), counting_threads, counting_blocks);
    launch.shared_bytes = bytes_per_copy << copy_bits;
    gpu_.launch<count_in_shared_memory<T>>(launch, values_, bins, copy_bits, counts_);
  }

  Output download() override { return {.counts = counts_.download()}; }

 private:
  Workspace& gpu_;
  Buffer<T> values_;
  Buffer<unsigned> counts_;
  Edges<T> edges_;
};

}  // namespace

Variant tuned() {
  return variant.job<SharedCountersJob>(
      {"tuned", "guessed and confirmed bins, with copies of the counters in shared memory"},
      &Histogram::Input::values);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::histogram
