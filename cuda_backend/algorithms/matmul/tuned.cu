#include <gpuduel/algorithms/matmul.hpp>
#include <gpuduel/cuda.cuh>

#include <memory>

#include "algorithms/matmul/pipeline.cuh"
#include "algorithms/matmul/tiled_product.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul {

template <class Tiles>
struct Tuned final : MatmulJob {
  using MatmulJob::MatmulJob;

  TiledProduct<Tiles> in_floats{gpu, product, shapes.b.rows()};

  void compute() override { in_floats.run(a, b, product); }
};

/// The entries that the busiest multiprocessor computes, needed or not.
template <class Tiles>
Index busiest_share(const Workspace& gpu, const Matmul::Input& shapes) {
  const Index tiles = ceil_div(shapes.a.rows(), Tiles::rows) * ceil_div(shapes.b.columns(), Tiles::columns);
  return ceil_div(tiles, gpu.multiprocessors()) * Tiles::rows * Tiles::columns;
}

Variant block_per_entry();

static std::unique_ptr<AnyJob> prepare_tuned(Workspace& gpu, const Matmul::Input& shapes) {
  if (is_thin(shapes) && shapes.b.rows() >= 256) return block_per_entry().prepare(gpu, shapes);

  // Large tiles are a little faster for each entry, but waste more at the edges and in the last wave.
  if (LargeTiles::shared_bytes <= gpu.max_shared_bytes() &&
      busiest_share<LargeTiles>(gpu, shapes) <= busiest_share<SmallTiles>(gpu, shapes))
    return std::make_unique<Tuned<LargeTiles>>(gpu, shapes);
  return std::make_unique<Tuned<SmallTiles>>(gpu, shapes);
}

Variant tuned() {
  return variant.prepared_by<Matmul>(
      {"tuned", "8 x 8 entries a thread, with asynchronous copies several slabs ahead"}, prepare_tuned);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul
