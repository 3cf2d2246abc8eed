#include <gpuduel/algorithms/even_split.hpp>
#include <gpuduel/cuda.cuh>

#include <algorithm>

#include "primitives/tree_reduction.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {
namespace {

using Mask = std::uint64_t;

/// Thread t tries the masks that start at t << range_bits, and leaves the best of them. Missing weights count
/// as 0, which only adds higher masks that tie with lower ones.
struct Search {
  Span<const int> weights;
  int range_bits;
  Span<unsigned> differences;
  Span<Mask> masks;

  __device__ int weight(int i) const { return i < weights.size ? weights[i] : 0; }

  /// The first part's sum less the second's, of the weights from `first` on.
  __device__ int balance_of(Mask mask, int first = 0) const {
    int balance = 0;
    for (int i = first; i < weights.size; ++i) balance += mask >> i & 1 ? weights[i] : -weights[i];
    return balance;
  }
};

// Textbook: add up the weights afresh for each mask.

template <int count>
__device__ int sum_of(const int* weights, unsigned bits) {
  int sum = 0;
#pragma unroll
  for (int i = 0; i < count; ++i) {
    if (bits & 1U << i) sum += weights[i];
  }
  return sum;
}

__global__ void sum_each_mask(Search search) {
  const Index thread = thread_index();
  if (thread >= search.masks.size) return;
  int weights[EvenSplit::max_weights];
#pragma unroll
  for (int i = 0; i < EvenSplit::max_weights; ++i) weights[i] = search.weight(i);

  // A range is shorter than 2^32, so its masks share their high word.
  const Mask first = static_cast<Mask>(thread) << search.range_bits;
  const int high_sum = sum_of<EvenSplit::max_weights - 32>(weights + 32, first >> 32);
  const int total = search.balance_of(~Mask{0});
  unsigned least = ~0U;
  unsigned best = 0;
  for (unsigned offset = 0; offset < 1U << search.range_bits; ++offset) {
    const int sum = high_sum + sum_of<32>(weights, static_cast<unsigned>(first) + offset);
    const unsigned difference = abs(sum - (total - sum));
    if (difference < least) {
      least = difference;
      best = offset;
    }
  }
  search.differences[thread] = least;
  search.masks[thread] = first + best;
}

// Tuned: masks come in groups that differ in their lowest bits, whose effect is a table in registers. Groups
// follow each other in Gray code order, so that each moves one weight. A mask then costs two instructions.

constexpr int group_bits = 5;
constexpr int group_size = 1 << group_bits;

__global__ void walk_gray_code(Search search) {
  const Index thread = thread_index();
  if (thread >= search.masks.size) return;

  // The balance of the other weights that would make each mask of a group exactly even.
  int even_at[group_size] = {};
#pragma unroll
  for (int bit = 0; bit < group_bits; ++bit) {
    const int weight = search.weight(bit);
#pragma unroll
    for (int low = 0; low < group_size; ++low) even_at[low] += low >> bit & 1 ? -weight : weight;
  }

  const Mask first = static_cast<Mask>(thread) << search.range_bits;
  int balance = search.balance_of(first, group_bits);
  unsigned group = 0;
  std::uint64_t best =
      ~std::uint64_t{0};  // The difference above the group, so that a tie goes to the lowest.
  const unsigned groups = 1U << (search.range_bits - group_bits);
  for (unsigned step = 1; step <= groups; ++step) {
    const int bit = __ffs(static_cast<int>(step)) - 1;
    const int weight = search.weight(group_bits + bit);
    unsigned least = ~0U;
#pragma unroll
    for (const int even : even_at) least = std::min(least, __sad(balance, even, 0));
    best = std::min(best, std::uint64_t{least} << 32 | group);

    group ^= 1U << bit;
    const int moved = group >> bit & 1 ? weight : -weight;
    if (step < groups) balance = balance + moved + moved;
  }

  // Only the best group is asked which of its masks it was.
  const Mask best_group = first + (best & ~0U) * group_size;
  balance = search.balance_of(best_group, group_bits);
  int best_low = 0;
#pragma unroll
  for (int low = group_size - 1; low >= 0; --low) {
    if (__sad(balance, even_at[low], 0) == best >> 32) best_low = low;
  }
  search.differences[thread] = best >> 32;
  search.masks[thread] = best_group + best_low;
}

/// The low word of `winner` is the first thread that found the least difference.
__global__ void describe_split(Search search, Span<const std::uint64_t> winner, Span<std::int64_t> difference,
                               Span<Mask> mask, Span<int> sums) {
  const auto thread = static_cast<unsigned>(winner[0]);
  const Index total = search.balance_of(~Mask{0});
  const Index balance = search.balance_of(search.masks[thread]);
  difference[0] = search.differences[thread];
  mask[0] = search.masks[thread];
  sums[0] = static_cast<int>((total + balance) / 2);
  sums[1] = static_cast<int>((total - balance) / 2);
}

/// Up to 2^thread_bits threads, each with at least a group of masks.
template <auto kernel, int thread_bits, int block_size>
class SplitJob final : public Job<EvenSplit> {
 public:
  SplitJob(Workspace& gpu, const Input& shapes)
      : gpu_(gpu),
        range_bits_(std::max(static_cast<int>(shapes.weights.size()) - thread_bits, group_bits)),
        threads_(ceil_div(Index{1} << shapes.weights.size(), Index{1} << range_bits_)),
        weights_(gpu.input<int>("weights", {shapes.weights.size()})),
        differences_(gpu.scratch<unsigned>("least difference of each thread", {threads_})),
        masks_(gpu.scratch<Mask>("best mask of each thread", {threads_})),
        argmin_(gpu, threads_, {Reduce::Op::argmin}),
        difference_(gpu.output<std::int64_t>("difference", {1})),
        mask_(gpu.output<Mask>("mask", {1})),
        sums_(gpu.output<int>("sums", {2})) {}

  void upload(const Input& input) override { weights_.upload(input.weights); }

  void compute() override {
    const Search search{weights_, range_bits_, differences_, masks_};
    gpu_.launch<kernel>({.blocks = ceil_div(threads_, block_size), .threads = block_size}, search);
    gpu_.launch<describe_split>({.blocks = 1, .threads = 1}, search, argmin_.run(differences_), difference_,
                                mask_, sums_);
  }

  Output download() override {
    return {.difference = difference_.download()[0], .mask = mask_.download()[0], .sums = sums_.download()};
  }

 private:
  Workspace& gpu_;
  int range_bits_;
  Index threads_;
  Buffer<int> weights_;
  Buffer<unsigned> differences_;
  Buffer<Mask> masks_;
  TreeReduction<Extreme<unsigned>> argmin_;
  Buffer<std::int64_t> difference_;
  Buffer<Mask> mask_;
  Buffer<int> sums_;
};

}  // namespace

void add_even_split(Registry& registry) {
  const std::vector<std::string> sources{"cuda_backend/algorithms/even_split.cu"};
  registry.add(
      variant.job<SplitJob<sum_each_mask, 16, 64>>({"textbook", "a fresh sum for each mask", sources}));
  registry.add(variant.job<SplitJob<walk_gray_code, 17, 128>>(
      {"tuned", "a table for the low bits, and a Gray code for the rest", sources}));
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
