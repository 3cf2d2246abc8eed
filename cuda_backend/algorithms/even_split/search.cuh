// What surrounds a kernel that tries a range of masks: its arguments, and picking the best range.
#pragma once

#include <gpuduel/algorithms/even_split.hpp>
#include <gpuduel/cuda.cuh>

#include <algorithm>

#include "core/plain_job.hpp"
#include "primitives/tree_reduction.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::even_split {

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

/// The low word of `winner` is the first thread that found the least difference.
static __global__ void describe_split(Search search, Span<const std::uint64_t> winner,
                                      Span<std::int64_t> difference, Span<Mask> mask, Span<int> sums) {
  const auto thread = static_cast<unsigned>(winner[0]);
  const Index total = search.balance_of(~Mask{0});
  const Index balance = search.balance_of(search.masks[thread]);
  difference[0] = search.differences[thread];
  mask[0] = search.masks[thread];
  sums[0] = static_cast<int>((total + balance) / 2);
  sums[1] = static_cast<int>((total - balance) / 2);
}

inline constexpr int narrowest_range = 5;

/// Up to 2^thread_bits threads, each with at least 2^narrowest_range masks.
template <auto kernel, int thread_bits, int block_size>
struct SearchJob final : PlainJob<EvenSplit, Workspace> {
  using PlainJob::PlainJob;

  int range_bits = std::max(static_cast<int>(shapes.weights.size()) - thread_bits, narrowest_range);
  Index threads = ceil_div(Index{1} << shapes.weights.size(), Index{1} << range_bits);
  Buffer<int> weights = gpu.input<int>("weights", {shapes.weights.size()});
  Buffer<unsigned> differences = gpu.scratch<unsigned>("least difference of each thread", {threads});
  Buffer<Mask> masks = gpu.scratch<Mask>("best mask of each thread", {threads});
  TreeReduction<Extreme<unsigned>> argmin{gpu, threads, {Reduce::Op::argmin}};
  Buffer<std::int64_t> difference = gpu.output<std::int64_t>("difference", {1});
  Buffer<Mask> mask = gpu.output<Mask>("mask", {1});
  Buffer<int> sums = gpu.output<int>("sums", {2});

  void upload(const Input& input) override { weights.upload(input.weights); }

  void compute() override {
    const Search search{weights, range_bits, differences, masks};
    gpu.launch<kernel>({.blocks = ceil_div(threads, block_size), .threads = block_size}, search);
    gpu.launch<describe_split>({.blocks = 1, .threads = 1}, search, argmin.run(differences), difference, mask,
                               sums);
  }

  Output download() override {
    return {.difference = difference.download()[0], .mask = mask.download()[0], .sums = sums.download()};
  }
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::even_split
