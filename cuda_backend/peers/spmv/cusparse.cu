#include "algorithms/spmv/job.cuh"
#include "peers/support/cub_call.cuh"
#include "peers/support/cusparse.hpp"

namespace gpuduel::peer::spmv {

struct CusparseSpmv final : cuda::spmv::SpmvJob {
  using SpmvJob::SpmvJob;

  cuda::Rows matrix = rows;
  CusparseProduct product{gpu, {matrix.starts, matrix.indices, weights, x, y}};

  void compute() override { product.run(); }
};

Variant cusparse() {
  return variant.job<CusparseSpmv>(
      {.name = "cusparse", .idea = "cusparseSpMV on CSR, by its default method", .rule = Rule::within_bound});
}

}  // namespace gpuduel::peer::spmv
