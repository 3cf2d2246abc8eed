#include "algorithms/matmul_ladder.cuh"
#include "algorithms/matmul_pipeline.cuh"
#include "parts/matmul_job.cuh"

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

using LargeTiles = Tiling<4, 4>;
using SmallTiles = Tiling<2, 2>;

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
class Tuned final : public MatmulJob {
 public:
  Tuned(Workspace& gpu, const Input& shapes)
      : MatmulJob(gpu, shapes), tiles_(tile_count(product_, Tiles::rows, Tiles::columns)) {
    constexpr Index fewest_terms = 64;
    const Index terms = shapes.b.rows();
    const Index room = std::max<Index>(gpu.multiprocessors() / tiles_, 1);
    terms_per_part_ = round_up(std::max(ceil_div(terms, room), fewest_terms), slab_depth);
    part_count_ = ceil_div(terms, terms_per_part_);
    if (part_count_ > 1) parts_ = gpu.scratch<float>("parts", {part_count_ * product_.span().size});
  }

  void compute() override {
    Grid<float> target = product_;
    if (parts_) target.data = parts_->data();
    gpu_.launch<multiply_in_slabs<Tiles>>(
        {.blocks = {tiles_, part_count_}, .threads = Tiles::threads, .shared_bytes = slab_bytes<Tiles>}, a_,
        b_, target, static_cast<int>(terms_per_part_));
    if (parts_) gpu_.launch<add_parts>(thread_per(product_.span().size), *parts_, product_);
  }

 private:
  Index tiles_;
  Index terms_per_part_;
  Index part_count_;
  std::optional<Buffer<float>> parts_;
};

/// The entries that the busiest multiprocessor computes, needed or not.
template <class Tiles>
Index busiest_share(const Workspace& gpu, const Matmul::Input& shapes) {
  const Index tiles = ceil_div(shapes.a.rows(), Tiles::rows) * ceil_div(shapes.b.columns(), Tiles::columns);
  return ceil_div(tiles, gpu.multiprocessors()) * Tiles::rows * Tiles::columns;
}

std::unique_ptr<AnyJob> prepare_tuned(Workspace& gpu, const Matmul::Input& shapes) {
  // A few long dot products, or one column of them, would leave nearly all of a tile empty.
  const bool is_thin = shapes.b.columns() == 1 || shapes.a.rows() * shapes.b.columns() <= 64;
  if (is_thin && shapes.b.rows() >= 256) return std::make_unique<Rung<BlockPerEntry>>(gpu, shapes);

  // Large tiles are a little faster for each entry, but waste more at the edges and in the last wave.
  if (slab_bytes<LargeTiles> <= gpu.max_shared_bytes() &&
      busiest_share<LargeTiles>(gpu, shapes) <= busiest_share<SmallTiles>(gpu, shapes))
    return std::make_unique<Tuned<LargeTiles>>(gpu, shapes);
  return std::make_unique<Tuned<SmallTiles>>(gpu, shapes);
}

}  // namespace

void add_matmul(Registry& registry) {
  const std::string jobs = "cuda_backend/algorithms/matmul.cu";
  const std::vector<std::string> ladder{"cuda_backend/algorithms/matmul_ladder.cuh", jobs};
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
                                   {"cuda_backend/algorithms/matmul_pipeline.cuh", jobs}},
                                  prepare_tuned));
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
