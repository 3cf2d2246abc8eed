// A product with few rows or few columns. Each value of its larger factor is used only a few times, so the
// time goes into reading that factor. Threads read it once, straight into registers, with many loads in
// flight.
#pragma once

#include <algorithm>

#include "algorithms/matmul/parts.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul {

inline constexpr int thin_threads = 256;
inline constexpr int terms_at_once = 4;

/// A thread keeps four columns of `rows` rows. It takes its columns by x, its terms by y and its rows by z.
/// So a warp reads along the rows of b if the block is wide, and along the rows of a if it is narrow.
template <int rows>
__global__ void __launch_bounds__(thin_threads, 2)
    multiply_thin(Factor a, Factor b, Grid<float> product, int terms_per_part) {
  const auto term_step = static_cast<int>(blockDim.y);
  const auto row_step = static_cast<int>(blockDim.z);
  const TileCorner corner(product.width, rows * row_step, 4 * static_cast<int>(blockDim.x));
  const int top = corner.top + static_cast<int>(threadIdx.z);
  const int quad = corner.left / 4 + static_cast<int>(threadIdx.x);
  const bool has_entries = top < product.height && 4 * quad < product.width;
  const int part = static_cast<int>(blockIdx.y) * terms_per_part;
  const int terms = has_entries ? std::min(terms_per_part, a.width - part) : 0;
  const auto first = static_cast<int>(threadIdx.y);

  // Pointers that move on cost far fewer instructions than indices. Past the last row it reads that one
  // again, because those sums are never stored.
  const float* in_a[rows];
#pragma unroll
  for (int i = 0; i < rows; ++i) in_a[i] = &a(std::min(top + i * row_step, a.height - 1), part) + first;
  const Quad* in_b = b.row(part).as<Quad>().data + first * (b.pitch / 4) + quad;

  Quad sums[rows] = {};
#pragma unroll 1
  for (int left = terms - first; left > 0; left -= terms_at_once * term_step) {
    float of_a[terms_at_once][rows];
    Quad of_b[terms_at_once];
#pragma unroll
    for (int t = 0; t < terms_at_once; ++t) {
      const bool exists = t * term_step < left;
      of_b[t] = exists ? *in_b : Quad{};
      in_b += term_step * (b.pitch / 4);
#pragma unroll
      for (int i = 0; i < rows; ++i) {
        of_a[t][i] = exists ? *in_a[i] : 0;
        in_a[i] += term_step;
      }
    }
#pragma unroll
    for (int t = 0; t < terms_at_once; ++t) {
#pragma unroll
      for (int i = 0; i < rows; ++i) {
#pragma unroll
        for (int j = 0; j < 4; ++j) sums[i].at[j] = fmaf(of_a[t][i], of_b[t].at[j], sums[i].at[j]);
      }
    }
  }

  add_along_y(sums);
  if (!has_entries || threadIdx.y != 0) return;
  product.data += blockIdx.y * (product.height * product.pitch);
#pragma unroll
  for (int i = 0; i < rows; ++i) {
    if (const int row = top + i * row_step; row < product.height) product.row(row).as<Quad>()[quad] = sums[i];
  }
}

/// Up to a warp goes across the columns. Then come as many threads for the terms as have a turn's work each,
/// and the rest take further columns or rows.
inline Extent thin_block(Index terms, Index columns) {
  constexpr Index deepest_block = 64;  // CUDA's limit.
  const Index quads = ceil_div(columns, 4);
  const Index y =
      power_of_two_for(ceil_div(terms, terms_at_once), thin_threads / power_of_two_for(quads, warp_size));
  const Index x = power_of_two_for(quads, thin_threads / y);
  return {x, y, std::min(thin_threads / (x * y), deepest_block)};
}

template <int rows>
class ThinProduct {
 public:
  ThinProduct(Workspace& gpu, Grid<float> product, Index terms)
      : gpu_(gpu),
        block_(thin_block(terms, product.width)),
        tiles_(tile_count(product, rows * static_cast<int>(block_.z), 4 * static_cast<int>(block_.x))),
        parts_(gpu, product, terms, terms_per_part(terms)) {}

  void run(Factor a, Factor b) const {
    gpu_.launch<multiply_thin<rows>>(
        {.blocks = {tiles_, parts_.count()},
         .threads = block_,
         .shared_bytes = block_.x * block_.y * block_.z * rows * Index{sizeof(Quad)}},
        a, b, parts_.first(), parts_.terms_each());
    parts_.add_up();
  }

 private:
  /// Enough blocks to fill every multiprocessor with threads, but no part that saves less than a launch
  /// costs.
  Index terms_per_part(Index terms) const {
    constexpr Index blocks_per_multiprocessor = 8;
    constexpr Index fewest_turns = 4;
    const Index most_parts = std::max<Index>(blocks_per_multiprocessor * gpu_.multiprocessors() / tiles_, 1);
    const Index turn = terms_at_once * block_.y;
    return turn * std::max(ceil_div(terms, most_parts * turn), fewest_turns);
  }

  Workspace& gpu_;
  Extent block_;
  Index tiles_;
  Parts parts_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul
