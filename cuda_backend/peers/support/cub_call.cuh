#pragma once

#include <algorithm>
#include <functional>
#include <string>

#include <gpuduel/cuda.cuh>

namespace gpuduel::peer {

inline constexpr VariantMaker<cuda::Workspace> variant{"peer"};

/// One CUB call with its temporary storage, which is allocated while the job is prepared.
class CubCall {
 public:
  /// Given no storage, a CUB function only says how much it needs.
  using Function = std::function<cudaError_t(void* storage, std::size_t& bytes, cudaStream_t stream)>;

  CubCall(cuda::Workspace& gpu, std::string name, Function function)
      : gpu_(gpu), name_(std::move(name)), function_(std::move(function)), storage_(allocate()) {}

  void run() {
    auto bytes = static_cast<std::size_t>(4 * storage_.size());
    gpu_.library_call(name_, function_(storage_.data(), bytes, gpu_.stream()));
  }

 private:
  cuda::Buffer<std::uint32_t> allocate() {
    std::size_t bytes = 0;
    cuda::check(function_(nullptr, bytes, gpu_.stream()), name_);
    return gpu_.scratch<std::uint32_t>("CUB's storage", {static_cast<Index>(bytes / 4) + 1});
  }

  cuda::Workspace& gpu_;
  std::string name_;
  Function function_;
  cuda::Buffer<std::uint32_t> storage_;
};

}  // namespace gpuduel::peer
