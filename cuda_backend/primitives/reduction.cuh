// The operations of a reduction, and the trees that apply them within a warp and a block.
#pragma once

#include <gpuduel/cuda.cuh>

#include "numerics/extreme.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

// An operation lifts each Value to a Partial and combines those. The host unpacks the last one.

template <class T>
struct Sum {
  using Value = T;
  using Wide = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
  using Partial = std::conditional_t<std::is_integral_v<T>, Wide, T>;
  static constexpr Partial identity = 0;

  __device__ Partial lift(T value, Index) const { return value; }
  __device__ Partial operator()(Partial a, Partial b) const { return a + b; }
  Scalar unpack(Partial total) const { return total; }
};

template <class T>
struct Product {
  using Value = T;
  using Partial = float;
  static constexpr Partial identity = 1;

  __device__ Partial lift(T value, Index) const { return static_cast<float>(value); }
  __device__ Partial operator()(Partial a, Partial b) const { return a * b; }
  Scalar unpack(Partial total) const { return total; }
};

/// min, max, argmin or argmax.
template <class T>
struct Extreme {
  using Value = T;
  using Partial = std::uint64_t;
  static constexpr Partial identity = ~Partial{0};

  Reduce::Op op;

  __device__ Partial lift(T value, Index index) const {
    return Partial{winning_key(value, seeks_largest(op))} << 32 | static_cast<std::uint32_t>(index);
  }
  __device__ Partial operator()(Partial a, Partial b) const { return a < b ? a : b; }
  Scalar unpack(Partial winner) const { return unpack_extreme<T>(winner, op); }
};

/// Calls `make` with the operation that an input asks for, and returns its job.
template <class Make>
std::unique_ptr<AnyJob> with_operation(const Reduce::Input& input, const Make& make) {
  return with_32_bit_type(input.values.type(), [&]<class T>(T) -> std::unique_ptr<AnyJob> {
    if (input.op == Reduce::Op::sum) return make(Sum<T>{});
    if (input.op == Reduce::Op::product) return make(Product<T>{});
    return make(Extreme<T>{input.op});
  });
}

/// A first pass reads values and later ones read partials, which need no lifting.
template <class Op, class Source>
__device__ typename Op::Partial lifted(const Op& op, Source source, Index index) {
  if constexpr (std::is_same_v<Source, typename Op::Partial>) {
    return source;
  } else {
    return op.lift(source, index);
  }
}

/// A leaf of the tree, which is padded with the identity.
template <class Op, class Source>
__device__ typename Op::Partial leaf(const Op& op, Span<const Source> from, Index index) {
  return index < from.size ? lifted(op, from[index], index) : Op::identity;
}

/// Neighbours first, as in the contract's tree. Every lane gets the result.
template <class Op, class Partial>
__device__ Partial reduce_warp(const Op& op, Partial mine) {
#pragma unroll
  for (int distance = 1; distance < warp_size; distance *= 2)
    mine = op(mine, __shfl_xor_sync(all_lanes, mine, distance));
  return mine;
}

/// The same tree over one result from each warp of a block. Every thread gets the result. Put a barrier
/// between two calls, which share their memory.
template <class Op, class Partial>
__device__ Partial reduce_across_warps(const Op& op, Partial of_my_warp) {
  __shared__ Partial of_warps[warp_size];
  if (lane_index() == 0) of_warps[warp_index()] = of_my_warp;
  __syncthreads();
  const bool has_warp = lane_index() * warp_size < static_cast<int>(blockDim.x);
  return reduce_warp(op, has_warp ? of_warps[lane_index()] : Op::identity);
}

template <class Op, class Partial>
__device__ Partial reduce_block(const Op& op, Partial mine) {
  return reduce_across_warps(op, reduce_warp(op, mine));
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
