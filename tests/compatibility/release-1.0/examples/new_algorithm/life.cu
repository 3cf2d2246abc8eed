#include <gpuduel/cuda.cuh>

#include "life.hpp"

namespace life::inline GPUDUEL_TARGET {
namespace {

namespace cuda = gpuduel::cuda;

__global__ void next_generation(cuda::Grid<const std::int32_t> from, cuda::Grid<std::int32_t> to) {
  const int y = cuda::thread_index() / from.width;
  const int x = cuda::thread_index() % from.width;
  if (y >= from.height) return;
  const int alive = from(y, x) & 1;
  int neighbours = -alive;
  for (int i = 0; i < 9; ++i) {
    neighbours +=
        from((y + from.height + i / 3 - 1) % from.height, (x + from.width + i % 3 - 1) % from.width) & 1;
  }
  to(y, x) = (neighbours | alive) == 3 ? 1 : 0;
}

class Textbook final : public gpuduel::Job<Life> {
 public:
  Textbook(cuda::Workspace& gpu, const Input& shapes)
      : gpu_(gpu),
        generations_(shapes.generations),
        input_(gpu.input<std::int32_t>("cells", shapes.cells.shape())),
        output_(gpu.output<std::int32_t>("cells", shapes.cells.shape())),
        spare_(gpu.scratch<std::int32_t>("spare cells", shapes.cells.shape())) {}

  void upload(const Input& input) override { input_.upload(input.cells); }

  void compute() override {
    cuda::Grid<const std::int32_t> from = input_;
    for (int left = generations_; left > 0; --left) {
      const cuda::Grid<std::int32_t> to = left % 2 == 1 ? output_ : spare_;
      gpu_.launch<next_generation>(cuda::thread_per(input_.size()), from, to);
      from = to;
    }
  }

  Output download() override { return {output_.download()}; }

 private:
  cuda::Workspace& gpu_;
  int generations_;
  cuda::Buffer<std::int32_t> input_;
  cuda::Buffer<std::int32_t> output_;
  cuda::Buffer<std::int32_t> spare_;
};

}  // namespace

void add_cuda_variants(gpuduel::Registry& registry) {
  registry.add(cuda::variant.job<Textbook>({"textbook", "a thread for each cell", {"life.cu"}}));
}

}  // namespace life::inline GPUDUEL_TARGET
