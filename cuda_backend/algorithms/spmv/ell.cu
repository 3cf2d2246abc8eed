// The ELL format stores every row's first entry, then every row's second, and so on, so that a thread for
// each row has coalesced loads. It holds as many as the average row has; the rest are read from the CSR
// arrays.
#include <algorithm>
#include <vector>

#include "algorithms/spmv/job.cuh"
#include "primitives/pairwise_stack.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::spmv {

struct EllPart {
  int width;
  Span<const int> indices;
  Span<const float> weights;
};

/// A row's length ends its loops, so the padding is never multiplied: 0 times a NaN of x would not be 0.
__global__ void multiply_ell_rows(EllPart ell, Rows rows, Span<const float> weights, Span<const float> x,
                                  Span<float> y) {
  const Index row = thread_index();
  if (row >= rows.count()) return;
  const auto [first, end] = rows[row];
  PairwiseStack sum;
  for (int k = 0; k < min(end - first, ell.width); ++k) {
    const Index place = Index{k} * rows.count() + row;
    sum.add(ell.weights[place] * x[ell.indices[place]]);
  }
  for (Index entry = Index{first} + ell.width; entry < end; ++entry)
    sum.add(weights[entry] * x[rows.indices[entry]]);
  y[row] = sum.total();
}

struct Ell final : SpmvJob {
  using SpmvJob::SpmvJob;

  int width = static_cast<int>(ceil_div(weights.size(), std::max<Index>(y.size(), 1)));
  Buffer<int> ell_indices = gpu.input<int>("ELL indices", {width * y.size()});
  Buffer<float> ell_weights = gpu.input<float>("ELL values", {width * y.size()});

  template <class T>
  Array<T> by_column(const Array<int>& starts, const Array<T>& by_row) const {
    const Index count = y.size();
    std::vector<T> packed(width * count);
    for (Index row = 0; row < count; ++row) {
      for (int k = 0; k < std::min(starts[row + 1] - starts[row], width); ++k)
        packed[k * count + row] = by_row[starts[row] + k];
    }
    return packed;
  }

  void upload(const Input& input) override {
    SpmvJob::upload(input);
    ell_indices.upload(by_column(input.matrix.starts(), input.matrix.indices()));
    ell_weights.upload(by_column(input.matrix.starts(), input.matrix.values()));
  }

  void compute() override {
    gpu.launch<multiply_ell_rows>(thread_per(y.size()), EllPart{width, ell_indices, ell_weights}, rows,
                                  weights, x, y);
  }
};

Variant ell() {
  return variant.job<Ell>({"ell", "a thread for each row, its first entries stored by column"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::spmv
