#include "algorithms/matmul/job.cuh"
#include "algorithms/matmul/ladder.cuh"
#include "algorithms/matmul/pipeline.cuh"
#include "algorithms/matmul/tensor.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {
namespace {

template <class Method>
__global__ void multiply(Factor a, Factor b, Grid<float> product) {
  Method::multiply(a, b, product);
}

template <class Method>
struct Rung final : MatmulJob {
  using MatmulJob::MatmulJob;

  void compute() override {
    gpu_.launch<multiply<Method>>(Method::launch(a_, product_.grid()), a_, b_, product_);
  }
};

template <class Tiles>
struct InFloats : Tiles {
  static constexpr auto kernel = multiply_in_slabs<Tiles>;
  static constexpr int depth = slab_depth;
  static constexpr Index shared_bytes = slab_stages * sizeof(Slab<Tiles>);
};

template <class Tiles>
struct OnTensorCores : Tiles {
  static constexpr auto kernel = tensor::multiply_split<Tiles>;
  static constexpr Index shared_bytes = 2 * sizeof(tensor::Slab<Tiles>);
};

using LargeTiles = InFloats<Tiling<4, 4>>;
using SmallTiles = InFloats<Tiling<2, 2>>;
using DeepTiles = OnTensorCores<tensor::Tiling<64>>;
using ShallowTiles = OnTensorCores<tensor::Tiling<32>>;

/// Adds the parts in a fixed order, so that the bits repeat.
__global__ void add_parts(Span<const float> parts, Span<float> product) {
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
    const Index room = std::max<Index>(gpu.multiprocessors() / tiles_, 1);
    terms_per_part_ = round_up(std::max(ceil_div(terms, room), fewest_terms), Tiles::depth);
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

template <class Tiles>
class Tuned final : public MatmulJob {
 public:
  Tuned(Workspace& gpu, const Input& shapes)
      : MatmulJob(gpu, shapes), in_floats_(gpu, product_, shapes.b.rows()) {}

  void compute() override { in_floats_.run(a_, b_, product_); }

 private:
  TiledProduct<Tiles> in_floats_;
};

template <class Tiles>
class Tensor final : public MatmulJob {
 public:
  Tensor(Workspace& gpu, const Input& shapes)
      : MatmulJob(gpu, shapes),
        on_tensor_cores_(gpu, product_, shapes.b.rows()),
        in_floats_(gpu, product_, shapes.b.rows()),
        unsplittable_(gpu.scratch<unsigned>("unsplittable", {1})) {}

  void compute() override {
    gpu_.fill_bytes(unsplittable_.span());
    for (const Buffer<float>* const factor : {&a_, &b_})
      gpu_.launch<tensor::flag_unsplittable>(thread_per(factor->span().size / 4), *factor, unsplittable_);
    if (gpu_.read(unsplittable_.span()).front() == 0) {
      on_tensor_cores_.run(a_, b_, product_);
    } else {
      in_floats_.run(a_, b_, product_);
    }
  }

 private:
  TiledProduct<Tiles> on_tensor_cores_;
  TiledProduct<SmallTiles> in_floats_;
  Buffer<unsigned> unsplittable_;
};

/// The entries that the busiest multiprocessor computes, needed or not.
template <class Tiles>
Index busiest_share(const Workspace& gpu, const Matmul::Input& shapes) {
  const Index tiles = ceil_div(shapes.a.rows(), Tiles::rows) * ceil_div(shapes.b.columns(), Tiles::columns);
  return ceil_div(tiles, gpu.multiprocessors()) * Tiles::rows * Tiles::columns;
}

/// A few long dot products, or one column of them, would leave nearly all of a tile empty.
bool is_thin(const Matmul::Input& shapes) {
  return shapes.b.columns() == 1 || shapes.a.rows() * shapes.b.columns() <= 64;
}

std::unique_ptr<AnyJob> prepare_tuned(Workspace& gpu, const Matmul::Input& shapes) {
  if (is_thin(shapes) && shapes.b.rows() >= 256) return std::make_unique<Rung<BlockPerEntry>>(gpu, shapes);

  // Large tiles are a little faster for each entry, but waste more at the edges and in the last wave.
  if (LargeTiles::shared_bytes <= gpu.max_shared_bytes() &&
      busiest_share<LargeTiles>(gpu, shapes) <= busiest_share<SmallTiles>(gpu, shapes))
    return std::make_unique<Tuned<LargeTiles>>(gpu, shapes);
  return std::make_unique<Tuned<SmallTiles>>(gpu, shapes);
}

std::unique_ptr<AnyJob> prepare_tensor(Workspace& gpu, const Matmul::Input& shapes) {
  if (!tensor::is_available())
    throw Unsupported("TF32 tensor cores need a GPU of compute capability 8.0 or later, and a build for it");
  const Index terms = shapes.b.rows();
  if (is_thin(shapes) || terms < ShallowTiles::fewest_terms) return prepare_tuned(gpu, shapes);
  if (terms >= DeepTiles::fewest_terms && DeepTiles::shared_bytes <= gpu.max_shared_bytes())
    return std::make_unique<Tensor<DeepTiles>>(gpu, shapes);
  return std::make_unique<Tensor<ShallowTiles>>(gpu, shapes);
}

}  // namespace

void add_matmul(Registry& registry) {
  const std::string jobs = "cuda_backend/algorithms/matmul.cu";
  const std::vector<std::string> ladder{"cuda_backend/algorithms/matmul/ladder.cuh", jobs};
  registry.add(variant.job<Rung<BlockPerEntry>>(
      {"block-per-entry", "a block for each entry, with a pairwise sum", ladder}));
  registry.add(variant.job<Rung<ThreadPerEntry>>({"textbook", "a thread for each entry", ladder}));
  registry.add(
      variant.job<Rung<SharedTiles<1>>>({"shared-tiles", "a block shares tiles of both factors", ladder}));
  registry.add(variant.job<Rung<SharedTiles<4>>>(
      {"register-tiles", "4 x 4 entries in each thread's registers", ladder}));
  registry.add(variant.job<Rung<SharedTiles<4, true>>>(
      {"prefetch", "the next tiles are loaded while these are multiplied", ladder}));
  registry.add(
      variant.prepared_by<Matmul>({"tuned",
                                   "8 x 8 entries a thread, with asynchronous copies several slabs ahead",
                                   {"cuda_backend/algorithms/matmul/pipeline.cuh", jobs}},
                                  prepare_tuned));
  registry.add(variant.prepared_by<Matmul>({.name = "tensor",
                                            .idea = "tensor cores, with each factor split into two parts",
                                            .sources = {"cuda_backend/algorithms/matmul/tensor.cuh", jobs},
                                            .needs_device = "tensor cores"},
                                           prepare_tensor));
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
