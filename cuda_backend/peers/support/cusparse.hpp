#pragma once

#include <cstdint>
#include <memory>

#include <gpuduel/cuda/workspace.hpp>

namespace gpuduel::peer {

/// cuSPARSE's y = A·x, for one set of arrays on a job's stream.
class CusparseProduct {
 public:
  struct Arrays {
    cuda::Span<const int> starts;
    cuda::Span<const int> indices;
    cuda::Span<const float> values;
    cuda::Span<const float> x;
    cuda::Span<float> y;
  };

  /// Throws Unsupported if the library is not installed, or the matrix has no entries.
  CusparseProduct(cuda::Workspace& gpu, const Arrays& arrays);

  void run() const;

 private:
  using Owned = std::unique_ptr<void, int (*)(void*)>;

  cuda::Buffer<std::uint32_t> allocate() const;

  cuda::Workspace& gpu_;
  Owned handle_;
  Owned matrix_;
  Owned x_;
  Owned y_;
  cuda::Buffer<std::uint32_t> storage_;
};

/// cuSPARSE's gtsv2, which replaces each row of a grid by the solution of its tridiagonal system.
class CusparseTridiagonal {
 public:
  /// The diagonals are laid out like the grid.
  struct Arrays {
    cuda::Span<const float> lower;
    cuda::Span<const float> middle;
    cuda::Span<const float> upper;
    cuda::Grid<float> rows;
  };

  /// Throws Unsupported if the library is not installed, or cannot take the grid.
  CusparseTridiagonal(cuda::Workspace& gpu, const Arrays& arrays);

  void run() const;

 private:
  cuda::Buffer<std::uint32_t> allocate() const;

  cuda::Workspace& gpu_;
  Arrays arrays_;
  std::unique_ptr<void, int (*)(void*)> handle_;
  cuda::Buffer<std::uint32_t> storage_;
};

}  // namespace gpuduel::peer
