// A factor as high and low parts in half precision. Halves have the 11 significant bits of TF32, and tensor
// cores multiply them twice as fast. Their range is narrow, so the factor is scaled to its top, and the few
// values that fall below it are left out and listed.
#pragma once

#include <cuda_fp16.h>

#include "algorithms/matmul/survey.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul::halves {

/// The power of two that puts a factor's largest value between 2^14 and 2^15.
__host__ __device__ inline int scale_exponent(Survey survey) { return 14 - survey.largest_exponent(); }

/// This makes a low part about as large as its high part, so that it has the same range.
inline constexpr float low_scale = 0x1p12F;

struct Split {
  unsigned high = 0;
  unsigned low = 0;
  bool is_left_out;

  __device__ Split(float value, Survey survey) {
    // Tensor cores may treat subnormal halves in any way, so they are given none.
    constexpr float least_normal = 0x1p-14F;
    const float scaled = value * __int_as_float((127 + scale_exponent(survey)) << 23);
    const __half rounded = __float2half_rn(scaled);
    const float rest = (scaled - __half2float(rounded)) * low_scale;
    is_left_out = (value != 0 && fabsf(scaled) < least_normal) || (rest != 0 && fabsf(rest) < least_normal);
    if (is_left_out) return;
    high = __half_as_ushort(rounded);
    low = __half_as_ushort(__float2half_rn(rest));
  }
};

/// A line is a row of a or a column of b. A piece is 16 terms of 16 lines, as a warp's registers hold them.
inline constexpr int piece_side = 16;
using EightHalves = Four<unsigned>;

struct Piece {
  EightHalves high[warp_size];
  EightHalves low[warp_size];
};

/// What a block needs of one factor at a time. The slabs of the same lines follow each other in memory.
struct Slab {
  static constexpr int pieces_deep = 4;
  static constexpr int pieces_wide = 8;
  static constexpr int terms = pieces_deep * piece_side;
  static constexpr int lines = pieces_wide * piece_side;

  Piece pieces[pieces_deep][pieces_wide];
};

struct Place {
  int row;
  int column;
};

enum class Side { a, b };

/// Where in a piece of the matrix this lane finds its i-th half. The order of terms and of columns is ours to
/// choose: a lane takes four neighbouring terms, and ends up with four neighbouring columns of the product.
template <Side side>
__device__ Place place_in_piece(int i) {
  const int g = lane_index() / 4;
  const int t = lane_index() % 4;
  if (side == Side::a) return {.row = g + i / 2 % 2 * 8, .column = 4 * t + i / 4 * 2 + i % 2};
  return {.row = 4 * t + i % 4, .column = 2 * g + i / 4};
}

/// Warps take pieces along the rows of the matrix, which is padded with zeros to whole slabs.
template <Side side>
__global__ void split_factor(Factor matrix, Span<Slab> slabs, int slabs_deep, Span<Survey> survey,
                             Span<Place> left_out) {
  const Survey found{.reach = survey[0].reach};
  if (!found.can_be_split()) return;
  const auto pieces = static_cast<int>(slabs.size) * Slab::pieces_deep * Slab::pieces_wide;
  const int pieces_deep = slabs_deep * Slab::pieces_deep;
  const int across = side == Side::a ? pieces_deep : pieces / pieces_deep;
  for (auto piece = static_cast<int>(thread_index() / warp_size); piece < pieces;
       piece += static_cast<int>(thread_count() / warp_size)) {
    const int y = piece / across;
    const int x = piece % across;
    Place places[8];
    float values[8];
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      const Place within = place_in_piece<side>(i);
      places[i] = {.row = y * piece_side + within.row, .column = x * piece_side + within.column};
      values[i] = entry_or_zero(matrix, places[i].row, places[i].column);
    }

    EightHalves high{};
    EightHalves low{};
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      const Split parts(values[i], found);
      high.at[i / 2] |= parts.high << (i % 2 * 16);
      low.at[i / 2] |= parts.low << (i % 2 * 16);
      if (!parts.is_left_out) continue;
      const int slot = atomicAdd(&survey[0].left_out, 1);
      if (slot >= left_out.size) return;
      left_out[slot] = places[i];
    }

    const int deep = side == Side::a ? x : y;
    const int wide = side == Side::a ? y : x;
    Slab& slab = slabs[wide / Slab::pieces_wide * slabs_deep + deep / Slab::pieces_deep];
    Piece& to = slab.pieces[deep % Slab::pieces_deep][wide % Slab::pieces_wide];
    to.high[lane_index()] = high;
    to.low[lane_index()] = low;
  }
}

/// Adds the terms of one value that was left out of a, to a row of the product.
static __global__ void add_left_out_of_a(Place place, Factor a, Factor b, Grid<float> product) {
  const auto column = static_cast<int>(thread_index());
  if (column >= product.width) return;
  float& sum = product(place.row, column);
  sum = fmaf(a(place.row, place.column), b(place.column, column), sum);
}

/// The same for b and a column. A term that was left out of both has been added already.
static __global__ void add_left_out_of_b(Place place, Factor a, Factor b, Grid<float> product, Survey of_a) {
  const auto row = static_cast<int>(thread_index());
  if (row >= product.height || Split(a(row, place.row), of_a).is_left_out) return;
  float& sum = product(row, place.column);
  sum = fmaf(a(row, place.row), b(place.row, place.column), sum);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul::halves
