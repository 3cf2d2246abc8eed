// The operations of a reduction. Each lifts a Value to a Partial and combines two Partials. The host unpacks
// the last one.
#pragma once

#include <gpuduel/cuda.cuh>

#include "numerics/extreme.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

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

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
