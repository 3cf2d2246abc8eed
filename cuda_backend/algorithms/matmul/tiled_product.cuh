// How tuned and tensor launch their kernels.
#pragma once

#include <gpuduel/algorithms/matmul.hpp>
#include <gpuduel/cuda.cuh>

#include <algorithm>
#include <optional>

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

/// Adds the parts in a fixed order, so that the bits repeat.
static __global__ void add_parts(Span<const float> parts, Span<float> product) {
  const Index entry = thread_index();
  if (entry >= product.size) return;
  float sum = 0;
  for (Index i = entry; i < parts.size; i += product.size) sum += parts[i];
  product[entry] = sum;
}

/// Where the product has too few tiles to fill the GPU, several blocks share the terms of each.
template <class Tiles>
class TiledProduct {
 public:
  TiledProduct(Workspace& gpu, Grid<float> product, Index terms)
      : gpu_(gpu), tiles_(tile_count(product, Tiles::rows, Tiles::columns)) {
    constexpr Index fewest_terms = 64;
    const Index most_parts = std::max<Index>(gpu.multiprocessors() / tiles_, 1);
    terms_per_part_ = round_up(std::max(ceil_div(terms, most_parts), fewest_terms), Tiles::depth);
    part_count_ = ceil_div(terms, terms_per_part_);
    if (part_count_ > 1) parts_ = gpu.scratch<float>("parts", {part_count_ * product.height * product.pitch});
  }

  void run(Factor a, Factor b, Buffer<float>& product) {
    Grid<float> target = product;
    if (parts_) target.data = parts_->data();
    gpu_.launch<Tiles::kernel>(
        {.blocks = {tiles_, part_count_}, .threads = Tiles::threads, .shared_bytes = Tiles::shared_bytes}, a,
        b, target, static_cast<int>(terms_per_part_));
    if (parts_) gpu_.launch<add_parts>(thread_per(product.span().size), *parts_, product);
  }

 private:
  Workspace& gpu_;
  Index tiles_;
  Index terms_per_part_;
  Index part_count_;
  std::optional<Buffer<float>> parts_;
};

/// A few long dot products, or one column of them, would leave nearly all of a tile empty.
inline bool is_thin(const Matmul::Input& shapes) {
  return shapes.b.columns() == 1 || shapes.a.rows() * shapes.b.columns() <= 64;
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul
