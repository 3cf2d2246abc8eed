// A real CUDA device: finding it, and timing work on it.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/cuda/workspace.hpp>

#include "core/device_choice.hpp"
#include "runtime/backend.hpp"
#include "runtime/green_context.hpp"
#include "runtime/probes.hpp"
#include "runtime/staging.hpp"
#include "runtime/throttle.hpp"

namespace gpuduel::cuda::inline on_gpu {
namespace {

std::string version_text(int version) { return fmt::format("{}.{}", version / 1000, version % 1000 / 10); }

int driver_version() {
  int version = 0;
  check(cudaDriverGetVersion(&version), "cudaDriverGetVersion");
  if (version == 0)
    throw DeviceError("no NVIDIA driver is installed; CUDA needs an NVIDIA GPU and its driver");
  return version;
}

std::vector<cudaDeviceProp> list_gpus() {
  const int driver = driver_version();
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    throw DeviceError(
        fmt::format("the NVIDIA driver supports CUDA {}, but this build needs {}; update the driver",
                    version_text(driver), version_text(CUDART_VERSION)));
  }
  if (status == cudaErrorNoDevice) {
    throw DeviceError("the NVIDIA driver shows no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES");
  }
  check(status, "cudaGetDeviceCount");
  std::vector<cudaDeviceProp> gpus(count);
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    check(cudaGetDeviceProperties(&gpus[ordinal], ordinal), "cudaGetDeviceProperties");
  }
  return gpus;
}

using Stream = std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)>;
using Event = std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>;

Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cudaStreamCreate");
  return {stream, cudaStreamDestroy};
}

Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "cudaEventCreate");
  return {event, cudaEventDestroy};
}

class Gpu final : public Device {
 public:
  /// With a `part`, only that much of the GPU.
  Gpu(int ordinal, const cudaDeviceProp& properties, std::unique_ptr<GreenContext> part = nullptr)
      : ordinal_(ordinal),
        part_(std::move(part)),
        info_{.name = properties.name,
              .kind = DeviceKind::gpu,
              .driver = fmt::format("CUDA {}, sm_{}{}, {} multiprocessors", version_text(driver_version()),
                                    properties.major, properties.minor, properties.multiProcessorCount),
              .uuid = uuid_text(std::as_bytes(std::span(properties.uuid.bytes))),
              .multiprocessors = part_ ? part_->multiprocessors() : properties.multiProcessorCount,
              .cache_bytes = properties.l2CacheSize,
              .memory_bytes = static_cast<Index>(properties.totalGlobalMem)} {
    const Scope scope(*this);
    stream_ = part_ ? Stream(part_->make_stream(), cudaStreamDestroy) : make_stream();
    start_ = make_event();
    stop_ = make_event();
    resources_ = {.stream = stream_.get(),
                  .multiprocessors = info_.multiprocessors,
                  .shared_bytes = static_cast<Index>(properties.sharedMemPerBlockOptin),
                  .staging = &staging_};
  }

  const DeviceInfo& info() const override { return info_; }
  std::unique_ptr<gpuduel::Workspace> make_workspace() override {
    return std::make_unique<Workspace>(resources_);
  }

  std::optional<double> time(const std::function<void()>& work) override {
    check(cudaEventRecord(start_.get(), stream_.get()), "cudaEventRecord");
    work();
    check(cudaEventRecord(stop_.get(), stream_.get()), "cudaEventRecord");
    check(cudaEventSynchronize(stop_.get()), "a kernel");
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "cudaEventElapsedTime");
    return milliseconds;
  }

  /// By reading: a write would leave dirty lines for the timed work to pay for.
  void flush_caches() override {
    if (!flush_.run) {
      flush_workspace_ = std::make_unique<Workspace>(resources_);
      flush_ = read_probe(*flush_workspace_, 3 * info_.cache_bytes);
    }
    flush_.run();
    flush_workspace_->finish();
  }

  std::optional<Probe> make_probe(Ceiling ceiling, gpuduel::Workspace& workspace) override {
    return on_gpu::make_probe(ceiling, dynamic_cast<Workspace&>(workspace));
  }

  std::optional<bool> is_throttled() override { return is_clock_throttled(info_.uuid); }

  std::shared_ptr<Device> share(int multiprocessors) override {
    const Scope scope(*this);
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, ordinal_), "cudaGetDeviceProperties");
    return std::make_shared<Gpu>(ordinal_, properties,
                                 std::make_unique<GreenContext>(ordinal_, multiprocessors));
  }

 private:
  void enter() override {
    check(cudaGetDevice(&callers_ordinal_), "cudaGetDevice");
    check(cudaSetDevice(ordinal_), "cudaSetDevice");
    if (part_) part_->push();
  }

  void leave() noexcept override {
    if (part_) part_->pop();
    if (callers_ordinal_ != ordinal_) cudaSetDevice(callers_ordinal_);
  }

  int ordinal_;
  int callers_ordinal_ = 0;
  std::unique_ptr<GreenContext> part_;
  DeviceInfo info_;
  Stream stream_{nullptr, cudaStreamDestroy};
  Event start_{nullptr, cudaEventDestroy};
  Event stop_{nullptr, cudaEventDestroy};
  detail::Staging staging_;
  Resources resources_;
  std::unique_ptr<Workspace> flush_workspace_;
  Probe flush_;
};

}  // namespace

std::shared_ptr<Device> open_gpu(const OpenOptions& options) {
  const std::vector<cudaDeviceProp> gpus = list_gpus();
  const DeviceChoice choice(options.device);
  std::vector<std::string> names;
  for (int ordinal = 0; ordinal < std::ssize(gpus); ++ordinal) {
    if (choice.matches(ordinal, gpus[ordinal].name)) return std::make_shared<Gpu>(ordinal, gpus[ordinal]);
    names.push_back(fmt::format("{} ({})", ordinal, gpus[ordinal].name));
  }
  throw DeviceError(
      fmt::format("no CUDA device matches '{}'; there are {}", options.device, fmt::join(names, ", ")));
}

}  // namespace gpuduel::cuda::inline on_gpu
