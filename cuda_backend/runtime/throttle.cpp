#include "runtime/throttle.hpp"

#include <dlfcn.h>

namespace gpuduel::cuda::inline on_gpu {
namespace {

/// The driver's management library. Declared here and found at run time, so that nothing depends on it.
struct Nvml {
  template <class... Parameters>
  using Function = int (*)(Parameters...);

  template <class... Parameters>
  Function<Parameters...> find(const char* symbol) const {
    return file == nullptr ? nullptr : reinterpret_cast<Function<Parameters...>>(dlsym(file, symbol));
  }

  void* file = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  Function<> start = find<>("nvmlInit_v2");
  Function<const char*, void**> gpu_of = find<const char*, void**>("nvmlDeviceGetHandleByUUID");
  Function<void*, unsigned long long*> reasons_of =
      find<void*, unsigned long long*>("nvmlDeviceGetCurrentClocksThrottleReasons");
  bool works = start != nullptr && gpu_of != nullptr && reasons_of != nullptr && start() == 0;
};

constexpr unsigned long long power_cap = 0x4;
constexpr unsigned long long hardware_slowdown = 0x8;
constexpr unsigned long long too_hot = 0x20 | 0x40;
constexpr unsigned long long power_brake = 0x80;

}  // namespace

std::optional<bool> is_clock_throttled(const std::string& uuid) {
  static const Nvml nvml;
  std::string name = "GPU-" + uuid;
  for (const std::size_t dash : {12, 17, 22, 27}) name.insert(dash, "-");
  void* gpu = nullptr;
  unsigned long long reasons = 0;
  if (!nvml.works || nvml.gpu_of(name.c_str(), &gpu) != 0 || nvml.reasons_of(gpu, &reasons) != 0) return {};
  return (reasons & (power_cap | hardware_slowdown | too_hot | power_brake)) != 0;
}

}  // namespace gpuduel::cuda::inline on_gpu
