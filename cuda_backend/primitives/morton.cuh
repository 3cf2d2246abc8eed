// Points, their boxes, and their Morton codes as `tree` defines them.
#pragma once

#include <cfloat>
#include <cmath>

#include <gpuduel/cuda.cuh>

#include "geometry/radix_tree.hpp"
#include "numerics/ordered_key.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

template <int dimensions>
struct alignas(dimensions == 2 ? 16 : 8) Box {
  float low[dimensions];
  float high[dimensions];
};

template <int dimensions>
__device__ Box<dimensions> merged(Box<dimensions> box, const Box<dimensions>& other) {
  for (int axis = 0; axis < dimensions; ++axis) {
    box.low[axis] = fminf(box.low[axis], other.low[axis]);
    box.high[axis] = fmaxf(box.high[axis], other.high[axis]);
  }
  return box;
}

/// Each point's coordinates are the first of `stride` words.
template <int dimensions>
struct PointList {
  Span<const float> words;
  int stride = dimensions;

  /// Subnormals count as 0.
  __device__ Box<dimensions> box_of(Index point) const {
    Box<dimensions> box;
    for (int axis = 0; axis < dimensions; ++axis) {
      const float value = words[point * stride + axis];
      box.low[axis] = box.high[axis] = fabsf(value) < FLT_MIN ? 0 : value;
    }
    return box;
  }
};

/// The box around all points, as keys that atomicMin improves. Set every byte to 0xff first.
template <int dimensions>
struct KeyBox {
  Key low[dimensions];
  Key high[dimensions];

  __device__ void take_in(const Box<dimensions>& box) {
    for (int axis = 0; axis < dimensions; ++axis) {
      atomicMin(&low[axis], winning_key(box.low[axis], false));
      atomicMin(&high[axis], winning_key(box.high[axis], true));
    }
  }

  __device__ double least(int axis) const { return value_of_winning_key<float>(low[axis], false); }
  __device__ double greatest(int axis) const { return value_of_winning_key<float>(high[axis], true); }
};

/// Moves bit i of a cell's number to bit i * dimensions.
template <int dimensions>
__device__ unsigned spread_bits(unsigned cell) {
  if constexpr (dimensions == 2) {
    cell = (cell | cell << 8) & 0x00ff00ffU;
    cell = (cell | cell << 4) & 0x0f0f0f0fU;
    cell = (cell | cell << 2) & 0x33333333U;
    return (cell | cell << 1) & 0x55555555U;
  } else {
    cell = (cell | cell << 16) & 0x030000ffU;
    cell = (cell | cell << 8) & 0x0300f00fU;
    cell = (cell | cell << 4) & 0x030c30c3U;
    return (cell | cell << 2) & 0x09249249U;
  }
}

template <int dimensions>
__device__ unsigned morton_code(const Box<dimensions>& point, const KeyBox<dimensions>& all) {
  double longest = 0;
  for (int axis = 0; axis < dimensions; ++axis) longest = fmax(longest, all.greatest(axis) - all.least(axis));
  int exponent = 0;  // Of the least power of two above the longest side.
  frexp(longest, &exponent);
  const double cells_per_unit = ldexp(1.0, bits_per_axis(dimensions) - exponent);

  unsigned code = 0;
  for (int axis = 0; axis < dimensions; ++axis) {
    const auto cell = static_cast<unsigned>((point.low[axis] - all.least(axis)) * cells_per_unit);
    code |= spread_bits<dimensions>(cell) << axis;
  }
  return code;
}

/// Of the node that holds the sorted points from `first` to `last` and is cut after `split`.
__device__ inline int2 children_of(int first, int split, int last, Index points) {
  const auto first_leaf = static_cast<int>(points - 1);
  return make_int2(split + (split == first ? first_leaf : 0),
                   split + 1 + (split + 1 == last ? first_leaf : 0));
}

/// The outputs of `tree`.
template <int dimensions>
struct TreeBuffers {
  TreeBuffers(Workspace& gpu, Index points, Role role)
      : order(allocate<unsigned>(gpu, role, "order", points)),
        codes(allocate<unsigned>(gpu, role, "codes", points)),
        child_words(allocate<int>(gpu, role, "children", 2 * (points - 1))),
        box_words(allocate<float>(gpu, role, "boxes", (points - 1) * 2 * dimensions)) {}

  Span<int2> children() const { return child_words.span().as<int2>(); }
  Span<Box<dimensions>> boxes() const { return box_words.span().as<Box<dimensions>>(); }

  Buffer<unsigned> order;
  Buffer<unsigned> codes;
  Buffer<int> child_words;
  Buffer<float> box_words;

 private:
  template <class T>
  static Buffer<T> allocate(Workspace& gpu, Role role, const char* name, Index count) {
    return role == Role::output ? gpu.output<T>(name, {count}) : gpu.scratch<T>(name, {count});
  }
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
