#include "algorithms/matmul/job.cuh"
#include "peers/support/cub_call.cuh"
#include "peers/support/cublas.hpp"

namespace gpuduel::peer::matmul {

struct CublasMatmul final : cuda::matmul::MatmulJob {
  using MatmulJob::MatmulJob;

  Cublas library{gpu};

  void compute() override { library.multiply(a, b, product); }
};

Variant cublas() {
  return variant.job<CublasMatmul>({.name = "cublas", .idea = "cublasSgemm, in plain float32"});
}

}  // namespace gpuduel::peer::matmul
