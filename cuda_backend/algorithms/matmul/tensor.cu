#include <gpuduel/algorithms/matmul.hpp>
#include <gpuduel/cuda.cuh>

#include <memory>
#include <optional>
#include <vector>

#include "algorithms/matmul/half_product.cuh"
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
  TiledProduct<Tiles> in_tf32{gpu, product, shapes.b.rows()};
  TiledProduct<SmallTiles> in_floats{gpu, product, shapes.b.rows()};
  std::optional<halves::HalfProduct> in_halves;
  Buffer<Survey> surveys = gpu.scratch<Survey>("surveys", {2});

  Tensor(Workspace& workspace, const Matmul::Input& input) : MatmulJob(workspace, input) {
    if (halves::HalfProduct::suits(gpu, shapes)) in_halves.emplace(gpu, product, shapes.b.rows());
  }

  void compute() override {
    gpu.fill_bytes(surveys.span());
    gpu.launch<find_reach>(looping_over(gpu, a.span().size / 4), a, surveys.span().subspan(0, 1));
    gpu.launch<find_reach>(looping_over(gpu, b.span().size / 4), b, surveys.span().subspan(1, 1));
    if (in_halves) in_halves->split(a, b, surveys);

    const std::vector<Survey> found = gpu.read(surveys.span());
    if (in_halves && in_halves->is_usable(found[0], found[1])) {
      in_halves->run(a, b, found[0], found[1]);
    } else if (found[0].can_be_split() && found[1].can_be_split()) {
      in_tf32.run(a, b);
    } else {
      in_floats.run(a, b);
    }
  }
};

/// Whether this GPU runs code that was compiled for sm_80 or later.
static bool has_tensor_cores() {
#ifdef GPUDUEL_SIMULATED
  return false;
#else
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, find_reach), "cudaFuncGetAttributes");
  return attributes.ptxVersion >= 80;
#endif
}

Variant tuned();

static std::unique_ptr<AnyJob> prepare_tensor(Workspace& gpu, const Matmul::Input& shapes) {
  if (!has_tensor_cores())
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
