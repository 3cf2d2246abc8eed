// How tuned and tensor launch their kernels.
#pragma once

#include <gpuduel/algorithms/matmul.hpp>
#include <gpuduel/cuda.cuh>

#include <algorithm>

#include "algorithms/matmul/parts.cuh"
#include "algorithms/matmul/pipeline.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul {

template <class Tiles>
struct InFloats : Tiles {
  static constexpr auto kernel = multiply_in_slabs<Tiles>;
  static constexpr int depth = slab_depth;
  static constexpr Index shared_bytes = slab_stages * sizeof(Slab<Tiles>);
};

using LargeTiles = InFloats<Tiling<4, 4>>;
using SmallTiles = InFloats<Tiling<2, 2>>;
using NarrowTiles = InFloats<Tiling<2, 1>>;

template <class Tiles>
class TiledProduct {
 public:
  TiledProduct(Workspace& gpu, Grid<float> product, Index terms)
      : gpu_(gpu),
        tiles_(tile_count(product, Tiles::rows, Tiles::columns)),
        parts_(gpu, product, terms, terms_per_part(terms)) {}

  void run(Factor a, Factor b) const {
    gpu_.launch<Tiles::kernel>(
        {.blocks = {tiles_, parts_.count()}, .threads = Tiles::threads, .shared_bytes = Tiles::shared_bytes},
        a, b, parts_.first(), parts_.terms_each());
    parts_.add_up();
  }

 private:
  /// A multiprocessor needs a warp for each of its four schedulers.
  Index terms_per_part(Index terms) const {
    constexpr Index fewest_terms = 64;
    const Index blocks = ceil_div(4 * warp_size, Tiles::threads) * gpu_.multiprocessors();
    const Index most_parts = std::max<Index>(blocks / tiles_, 1);
    return round_up(std::max(ceil_div(terms, most_parts), fewest_terms), Tiles::depth);
  }

  Workspace& gpu_;
  Index tiles_;
  Parts parts_;
};

/// So few rows or columns would leave most of a tile empty.
inline bool is_thin(const Matmul::Input& shapes) {
  return std::min(shapes.a.rows(), shapes.b.columns()) <= 8;
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul
