#include "algorithms/matmul/job.cuh"
#include "peers/support/cub_call.cuh"
#include "peers/support/cublas.hpp"

namespace gpuduel::peer::matmul {
namespace {

class CublasMatmul final : public cuda::MatmulJob {
 public:
  CublasMatmul(cuda::Workspace& gpu, const Input& shapes) : MatmulJob(gpu, shapes), cublas_(gpu) {}

  void compute() override { cublas_.multiply(a_, b_, product_); }

 private:
  Cublas cublas_;
};

}  // namespace

Variant cublas() {
  return variant.job<CublasMatmul>({.name = "cublas", .idea = "cublasSgemm, in plain float32"});
}

}  // namespace gpuduel::peer::matmul
