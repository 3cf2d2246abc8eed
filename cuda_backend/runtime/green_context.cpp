#include "runtime/green_context.hpp"

#include <cuda.h>

#include <fmt/format.h>

#include <gpuduel/error.hpp>

namespace gpuduel::cuda::inline on_gpu {

#if CUDA_VERSION >= 12050

/// Looked up at run time, so that the program starts with an older driver, or with none.
template <class Signature>
struct DriverCall {
  explicit DriverCall(const char* symbol) : name(symbol) {
    void* found = nullptr;
    if (cudaGetDriverEntryPointByVersion(name, &found, 12050, cudaEnableDefault, nullptr) != cudaSuccess ||
        found == nullptr) {
      cudaGetLastError();
      throw Unsupported("this driver has no green contexts; they came with CUDA 12.5");
    }
    address = reinterpret_cast<Signature*>(found);
  }

  void operator()(auto... arguments) const {
    if (const CUresult status = address(arguments...); status != CUDA_SUCCESS)
      throw Unsupported(
          fmt::format("no green context: {} failed with status {}", name, static_cast<int>(status)));
  }

  const char* name;
  Signature* address = nullptr;
};

struct GreenContextCalls {
  DriverCall<decltype(cuDeviceGet)> device_of{"cuDeviceGet"};
  DriverCall<decltype(cuDeviceGetDevResource)> resource_of{"cuDeviceGetDevResource"};
  DriverCall<decltype(cuDevSmResourceSplitByCount)> split{"cuDevSmResourceSplitByCount"};
  DriverCall<decltype(cuDevResourceGenerateDesc)> describe{"cuDevResourceGenerateDesc"};
  DriverCall<decltype(cuGreenCtxCreate)> create{"cuGreenCtxCreate"};
  DriverCall<decltype(cuGreenCtxDestroy)> destroy{"cuGreenCtxDestroy"};
  DriverCall<decltype(cuGreenCtxStreamCreate)> create_stream{"cuGreenCtxStreamCreate"};
  DriverCall<decltype(cuCtxFromGreenCtx)> context_of{"cuCtxFromGreenCtx"};
  DriverCall<decltype(cuCtxPushCurrent)> push{"cuCtxPushCurrent"};
  DriverCall<decltype(cuCtxPopCurrent)> pop{"cuCtxPopCurrent"};
};

struct GreenContext::Handles {
  GreenContextCalls driver;
  std::unique_ptr<CUgreenCtx_st, decltype(&cuGreenCtxDestroy)> green{nullptr, driver.destroy.address};
  CUcontext context = nullptr;
};

GreenContext::GreenContext(int ordinal, int multiprocessors) : handles_(std::make_unique<Handles>()) {
  const GreenContextCalls& driver = handles_->driver;
  CUdevice device = 0;
  driver.device_of(&device, ordinal);
  CUdevResource all{};
  driver.resource_of(device, &all, CU_DEV_RESOURCE_TYPE_SM);

  // Without this flag a Hopper GPU is only split into eights.
  CUdevResource part{};
  unsigned parts = 1;
  driver.split(&part, &parts, &all, nullptr, CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING,
               multiprocessors);
  multiprocessors_ = static_cast<int>(part.sm.smCount);

  CUdevResourceDesc description = nullptr;
  driver.describe(&description, &part, 1);
  CUgreenCtx green = nullptr;
  driver.create(&green, description, device, CU_GREEN_CTX_DEFAULT_STREAM);
  handles_->green.reset(green);
  driver.context_of(&handles_->context, green);
}

cudaStream_t GreenContext::make_stream() const {
  CUstream stream = nullptr;
  handles_->driver.create_stream(&stream, handles_->green.get(), CU_STREAM_NON_BLOCKING, 0);
  return stream;
}

void GreenContext::push() const { handles_->driver.push(handles_->context); }

void GreenContext::pop() const noexcept {
  CUcontext popped = nullptr;
  handles_->driver.pop.address(&popped);
}

#else

struct GreenContext::Handles {};

GreenContext::GreenContext(int, int) {
  throw Unsupported("this build has no green contexts; they need the CUDA Toolkit 12.5 or later");
}

cudaStream_t GreenContext::make_stream() const { return nullptr; }
void GreenContext::push() const {}
void GreenContext::pop() const noexcept {}

#endif

GreenContext::~GreenContext() = default;

}  // namespace gpuduel::cuda::inline on_gpu
