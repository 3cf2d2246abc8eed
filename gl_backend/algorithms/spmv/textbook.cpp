// A fragment for each row. The longest row sets the time of its neighbours too.
#include <gpuduel/algorithms/spmv.hpp>

#include "core/plain_job.hpp"
#include "primitives/row_sums.hpp"

namespace gpuduel::gl::spmv {

struct Textbook final : PlainJob<Spmv, Workspace> {
  using PlainJob::PlainJob;

  SparseRows matrix{gpu, shapes.matrix, SparseRows::Values::stored};
  Texture x = gpu.input({.name = "x", .shape = {shapes.matrix.columns()}});
  Texture values = gpu.output({.name = "values", .shape = {matrix.rows()}});
  RowSums row_sums{gpu, matrix, "spmv/row.frag"};

  void upload(const Input& input) override {
    matrix.upload(input.matrix);
    x.upload(input.x_or_ones());
  }

  void compute() override { row_sums.run(values, {{"x", x}}); }

  Output download() override { return {.values = values.download<float>()}; }
};

Variant textbook() {
  return variant.job<Textbook>({"textbook", "a fragment for each row, with its partial sums on a stack"});
}

}  // namespace gpuduel::gl::spmv
