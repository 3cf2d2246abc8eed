// Where a sparse matrix has its entries, which is also a graph's lists of neighbours.
#pragma once

#include <string>

#include <gpuduel/cuda.cuh>
#include <gpuduel/sparse_matrix.hpp>

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

/// The entries from `first` up to `end`.
struct Row {
  int first;
  int end;

  __device__ int length() const { return end - first; }
};

struct Rows {
  Span<const int> starts;
  /// Each entry's column: in a graph, the neighbour.
  Span<const int> indices;

  __host__ __device__ int count() const { return static_cast<int>(starts.size - 1); }
  __device__ Row operator[](Index row) const { return {starts[row], starts[row + 1]}; }
};

/// Owns the arrays, and turns into Rows when it is passed to a kernel.
class RowBuffers {
 public:
  RowBuffers(Workspace& gpu, const std::string& name, const SparseMatrix& form)
      : starts_(gpu.input<int>(name + ": starts", {with_headroom(form.rows()) + 1})),
        indices_(gpu.input<int>(name + ": indices", {with_headroom(form.entries())})) {}

  void upload(const SparseMatrix& matrix) {
    starts_.upload(matrix.starts());
    indices_.upload(matrix.indices());
  }

  operator Rows() const { return {starts_, indices_}; }

 private:
  /// Kernels count in int, and step up to a tile past the end.
  static Index with_headroom(Index count) {
    if (count > (Index{1} << 31) - (1 << 16))
      throw Unsupported("a matrix may have at most 2^31 - 2^16 rows and as many entries");
    return count;
  }

  Buffer<int> starts_;
  Buffer<int> indices_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
