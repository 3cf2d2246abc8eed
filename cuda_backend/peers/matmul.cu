#include "parts/matmul_job.cuh"
#include "peers/support/cub_call.cuh"
#include "peers/support/cublas.hpp"

namespace gpuduel::peer {
namespace {

class CublasMatmul final : public cuda::MatmulJob {
 public:
  CublasMatmul(cuda::Workspace& gpu, const Input& shapes) : MatmulJob(gpu, shapes), cublas_(gpu) {}

  void compute() override { cublas_.multiply(a_, b_, product_); }

 private:
  Cublas cublas_;
};

}  // namespace

void add_matmul(Registry& registry) {
  registry.add(variant.job<CublasMatmul>(
      {"cublas", "cublasSgemm, in plain float32", {"cuda_backend/peers/matmul.cu"}}));
}

}  // namespace gpuduel::peer
