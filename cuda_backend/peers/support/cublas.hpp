#pragma once

#include <memory>

#include <gpuduel/cuda/workspace.hpp>

namespace gpuduel::peer {

/// A cuBLAS handle on a job's stream. The library is loaded only now, so the program starts without it.
class Cublas {
 public:
  /// Throws Unsupported if the library is not installed.
  explicit Cublas(cuda::Workspace& gpu);

  /// In plain float32 arithmetic, with no tensor cores.
  void multiply(cuda::Grid<const float> a, cuda::Grid<const float> b, cuda::Grid<float> product) const;

 private:
  cuda::Workspace& gpu_;
  std::unique_ptr<void, int (*)(void*)> handle_;
};

}  // namespace gpuduel::peer
