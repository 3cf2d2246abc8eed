#pragma once

#include <gpuduel/algorithms/matmul.hpp>
#include <gpuduel/cuda.cuh>

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

/// The three matrices of a product, with every row on a 16-byte border.
class MatmulJob : public Job<Matmul> {
 public:
  MatmulJob(Workspace& gpu, const Input& shapes)
      : gpu_(gpu),
        a_(gpu.input<float>("a", shapes.a.shape(), rgba)),
        b_(gpu.input<float>("b", shapes.b.shape(), rgba)),
        product_(gpu.output<float>("product", {shapes.a.rows(), shapes.b.columns()}, rgba)) {}

  void upload(const Input& input) override {
    a_.upload(input.a);
    b_.upload(input.b);
  }

  Output download() override { return {.product = product_.download()}; }

 protected:
  Workspace& gpu_;
  Buffer<float> a_;
  Buffer<float> b_;
  Buffer<float> product_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
