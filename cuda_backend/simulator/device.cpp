// The simulator as one of gpuduel's devices.
#include <gpuduel/cuda/workspace.hpp>

#include "order.hpp"
#include "runtime/backend.hpp"

namespace gpuduel::cuda::inline on_simulator {
namespace {

constexpr cudaDeviceProp properties;

class Simulator final : public Device {
 public:
  const DeviceInfo& info() const override { return info_; }

  std::unique_ptr<gpuduel::Workspace> make_workspace() override {
    simulator::restart_orders();
    return std::make_unique<Workspace>(Resources{.multiprocessors = properties.multiProcessorCount,
                                                 .shared_bytes = properties.sharedMemPerBlockOptin});
  }

  std::optional<double> time(const std::function<void()>& work) override {
    work();
    return {};
  }

 private:
  DeviceInfo info_{.name = properties.name,
                   .kind = DeviceKind::simulator,
                   .driver = "one CPU thread",
                   .memory_bytes = properties.totalGlobalMem};
};

}  // namespace

// The choice of a GPU is ignored, because the simulator stands in for whichever is missing.
std::shared_ptr<Device> open_simulator(const OpenOptions& /*options*/) {
  simulator::chosen_order();
  return std::make_shared<Simulator>();
}

}  // namespace gpuduel::cuda::inline on_simulator
