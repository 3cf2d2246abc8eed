#include <gpuduel/algorithms/matmul.hpp>
#include <gpuduel/cuda.cuh>

#include <memory>

#include "algorithms/matmul/split_product.cuh"
#include "algorithms/matmul/tiled_product.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul {

template <class Tiles>
struct OnTensorCores : Tiles {
  static constexpr auto kernel = split::multiply_split<Tiles>;
  static constexpr Index shared_bytes = 2 * sizeof(split::Slab<Tiles>);
};

using DeepTiles = OnTensorCores<split::Tiling<64>>;
using ShallowTiles = OnTensorCores<split::Tiling<32>>;

template <class Tiles>
struct Tensor final : MatmulJob {
  using MatmulJob::MatmulJob;

  TiledProduct<Tiles> on_tensor_cores{gpu, product, shapes.b.rows()};
  TiledProduct<SmallTiles> in_floats{gpu, product, shapes.b.rows()};
  Buffer<unsigned> unsplittable = gpu.scratch<unsigned>("unsplittable", {1});

  void compute() override {
    gpu.fill_bytes(unsplittable.span());
    for (const Buffer<float>* const factor : {&a, &b})
      gpu.launch<split::flag_unsplittable>(thread_per(factor->span().size / 4), *factor, unsplittable);
    if (gpu.read(unsplittable.span()).front() == 0) {
      on_tensor_cores.run(a, b);
    } else {
      in_floats.run(a, b);
    }
  }
};

Variant tuned();

static std::unique_ptr<AnyJob> prepare_tensor(Workspace& gpu, const Matmul::Input& shapes) {
  if (!split::is_available())
    throw Unsupported("TF32 tensor cores need a GPU of compute capability 8.0 or later, and a build for it");
  const Index terms = shapes.b.rows();
  if (is_thin(shapes) || terms < ShallowTiles::fewest_terms) return tuned().prepare(gpu, shapes);
  if (terms >= DeepTiles::fewest_terms && DeepTiles::shared_bytes <= gpu.max_shared_bytes())
    return std::make_unique<Tensor<DeepTiles>>(gpu, shapes);
  return std::make_unique<Tensor<ShallowTiles>>(gpu, shapes);
}

Variant tensor() {
  return variant.prepared_by<Matmul>({.name = "tensor",
                                      .idea = "tensor cores, with each factor split into two parts",
                                      .needs_device = "tensor cores"},
                                     prepare_tensor);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul
