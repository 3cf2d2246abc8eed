// Rows are cut into pieces of 32 entries, a fragment each. "spmv/finish_row.frag" then joins what is left.
#include <gpuduel/algorithms/spmv.hpp>

#include "core/plain_job.hpp"
#include "primitives/segmented_reduction.hpp"

namespace gpuduel::gl::spmv {

struct Tuned final : PlainJob<Spmv, Workspace> {
  using PlainJob::PlainJob;

  SparseRows matrix{gpu, shapes.matrix, SparseRows::Values::stored, rgba};
  Texture x = gpu.input({.name = "x", .shape = {shapes.matrix.columns()}});
  Texture values = gpu.output({.name = "values", .shape = {matrix.rows()}});
  SegmentedReduction sums{gpu, matrix, SegmentedReduction::Op::sum, "spmv/pieces.frag"};
  Program finish_rows = gpu.program("spmv/finish_row.frag", sums.defines());

  void upload(const Input& input) override {
    matrix.upload(input.matrix);
    x.upload(input.x_or_ones());
  }

  void compute() override {
    sums.find_rows();
    finish_rows.draw({.into = values,
                      .textures = sums.reduce_pieces({{"x", x}}),
                      .uniforms = {{"rows", matrix.rows()}},
                      .turns = SegmentedReduction::turns});
  }

  Output download() override { return {.values = values.download<float>()}; }
};

Variant tuned() {
  return variant.job<Tuned>(
      {"tuned", "rows in pieces of 32 entries, four to a texel; then the pieces' sums"});
}

}  // namespace gpuduel::gl::spmv
