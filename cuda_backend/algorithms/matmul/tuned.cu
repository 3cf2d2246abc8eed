#include <gpuduel/algorithms/matmul.hpp>
#include <gpuduel/cuda.cuh>

#include <memory>

#include "algorithms/matmul/pipeline.cuh"
#include "algorithms/matmul/thin_product.cuh"
#include "algorithms/matmul/tiled_product.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul {

template <class Method>
struct Tuned final : MatmulJob {
  using MatmulJob::MatmulJob;

  Method method{gpu, product, shapes.b.rows()};

  void compute() override { method.run(a, b); }
};

/// The entries that the busiest multiprocessor computes, needed or not.
template <class Tiles>
Index busiest_share(const Workspace& gpu, const Matmul::Input& shapes) {
  const Index tiles = ceil_div(shapes.a.rows(), Tiles::rows) * ceil_div(shapes.b.columns(), Tiles::columns);
  return ceil_div(tiles, gpu.multiprocessors()) * Tiles::rows * Tiles::columns;
}

static std::unique_ptr<AnyJob> prepare_thin(Workspace& gpu, const Matmul::Input& shapes) {
  if (shapes.a.rows() == 1) return std::make_unique<Tuned<ThinProduct<1>>>(gpu, shapes);
  if (shapes.a.rows() <= 4) return std::make_unique<Tuned<ThinProduct<4>>>(gpu, shapes);
  return std::make_unique<Tuned<ThinProduct<8>>>(gpu, shapes);
}

static std::unique_ptr<AnyJob> prepare_tuned(Workspace& gpu, const Matmul::Input& shapes) {
  if (is_thin(shapes)) return prepare_thin(gpu, shapes);
  if (shapes.b.columns() <= NarrowTiles::columns)
    return std::make_unique<Tuned<TiledProduct<NarrowTiles>>>(gpu, shapes);

  // Large tiles are a little faster for each entry, but waste more at the edges and in the last wave.
  if (LargeTiles::shared_bytes <= gpu.max_shared_bytes() &&
      busiest_share<LargeTiles>(gpu, shapes) <= busiest_share<SmallTiles>(gpu, shapes))
    return std::make_unique<Tuned<TiledProduct<LargeTiles>>>(gpu, shapes);
  return std::make_unique<Tuned<TiledProduct<SmallTiles>>>(gpu, shapes);
}

Variant tuned() {
  return variant.prepared_by<Matmul>(
      {"tuned", "8 x 8 entries a thread, with asynchronous copies several slabs ahead"}, prepare_tuned);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul
