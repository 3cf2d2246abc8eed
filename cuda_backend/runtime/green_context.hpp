#pragma once

#include <memory>

#include <cuda_runtime_api.h>

namespace gpuduel::cuda::inline on_gpu {

/// A part of a GPU's multiprocessors. Kernels in its stream run on those alone.
class GreenContext {
 public:
  /// The driver may round `multiprocessors` up. Throws Unsupported where there are no green contexts.
  GreenContext(int ordinal, int multiprocessors);
  ~GreenContext();
  GreenContext(const GreenContext&) = delete;
  GreenContext& operator=(const GreenContext&) = delete;

  int multiprocessors() const { return multiprocessors_; }
  /// The caller destroys it.
  cudaStream_t make_stream() const;

  void push() const;
  void pop() const noexcept;

 private:
  struct Handles;
  std::unique_ptr<Handles> handles_;
  int multiprocessors_ = 0;
};

}  // namespace gpuduel::cuda::inline on_gpu
