// ELLPACK: the first entries of every row lie in a table that is stored by column. The table is as wide as
// the mean row, so one long row cannot blow it up, and the entries that do not fit are read from the CSR
// arrays.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include <gpuduel/algorithms/spmv.hpp>

#include "core/plain_job.hpp"
#include "primitives/row_sums.hpp"

namespace gpuduel::gl::spmv {

struct Ell final : PlainJob<Spmv, Workspace> {
  using PlainJob::PlainJob;

  SparseRows matrix{gpu, shapes.matrix, SparseRows::Values::stored};
  Index width = ceil_div(matrix.entries(), std::max<Index>(matrix.rows(), 1));
  Texture table = gpu.input(word_list("table", 2 * width * matrix.rows(), rg));
  Texture x = gpu.input({.name = "x", .shape = {shapes.matrix.columns()}});
  Texture values = gpu.output({.name = "values", .shape = {matrix.rows()}});
  RowSums row_sums{gpu, matrix, "spmv/ell.frag"};

  /// Pairs of a column and a value. No shader reads the padding after a short row.
  Array<std::uint32_t> table_of(const SparseMatrix& csr) const {
    const Array<std::int32_t>& starts = csr.starts();
    const Array<std::int32_t>& columns = csr.indices();
    const Array<float>& entries = csr.values();
    const Index rows = csr.rows();
    std::vector<std::uint32_t> words(table.size());
    for (Index row = 0; row < rows; ++row) {
      for (Index i = 0; i < std::min<Index>(starts[row + 1] - starts[row], width); ++i) {
        words[2 * (i * rows + row)] = columns[starts[row] + i];
        words[2 * (i * rows + row) + 1] = std::bit_cast<std::uint32_t>(entries[starts[row] + i]);
      }
    }
    return words;
  }

  void upload(const Input& input) override {
    matrix.upload(input.matrix);
    table.upload(table_of(input.matrix));
    x.upload(input.x_or_ones());
  }

  void compute() override { row_sums.run(values, {{"x", x}, {"table", table}}, {{"width", width}}); }

  Output download() override { return {.values = values.download<float>()}; }
};

Variant ell() { return variant.job<Ell>({"ell", "the first entries of each row are stored by column"}); }

}  // namespace gpuduel::gl::spmv
