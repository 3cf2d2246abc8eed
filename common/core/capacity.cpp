#include "core/capacity.hpp"

#include <fmt/format.h>

#include <gpuduel/contract.hpp>

#include "core/host_memory.hpp"

namespace gpuduel {
namespace {

struct Needs {
  double host = 0;
  double device = 0;
  double reference = 0;
};

Needs needs_of(const Algorithm& algorithm, const std::any& input) {
  // From shapes where possible, which is quick at any size.
  const Work work = algorithm.work(algorithm.shapes ? algorithm.without_values(input) : input);
  Needs needs{.host = work.bytes_written, .device = work.bytes_written, .reference = work.reference_bytes};
  for (const InputField& field : algorithm.inputs) {
    const AnyArray array = field.get(input);
    needs.device += static_cast<double>(4 * array.size());  // Doubles reach a device as floats.
    if (!has_values(array)) needs.host += static_cast<double>(size_of(array.type()) * array.size());
  }
  return needs;
}

bool lives_on_the_host(const DeviceInfo& device) {
  return device.kind == DeviceKind::software || device.kind == DeviceKind::simulator;
}

void require_device_memory(double bytes, std::string_view what, const DeviceInfo& device) {
  const auto capacity = static_cast<double>(device.memory_bytes);
  if (capacity == 0 || bytes <= capacity) return;
  throw Unsupported(fmt::format("{} needs {} of device memory, and {} has {}", what, bytes_text(bytes),
                                device.name, bytes_text(capacity)));
}

}  // namespace

bool has_values(const AnyArray& array) {
  struct Opened : AnyArray {
    using AnyArray::raw;
  };
  return array.size() == 0 || Opened{array}.raw() != nullptr;
}

void require_capacity(const Algorithm& algorithm, const std::any& input) {
  require_host_memory(needs_of(algorithm, input).host, algorithm.name + " at this size");
}

void require_capacity(const Algorithm& algorithm, const std::any& input, const DeviceInfo& device) {
  const std::string what = algorithm.name + " at this size";
  Needs needs = needs_of(algorithm, input);
  if (device.kind == DeviceKind::cpu) {
    needs.host += needs.reference;
  } else {
    require_device_memory(needs.device, what, device);
  }
  require_host_memory(needs.host + (lives_on_the_host(device) ? needs.device : 0), what);
}

void require_capacity(const Workspace& workspace, std::string_view name, double bytes,
                      const DeviceInfo& device) {
  double in_all = bytes;
  for (const auto& array : workspace.arrays()) in_all += static_cast<double>(array->device_bytes());
  require_device_memory(in_all, fmt::format("with '{}', this variant", name), device);
  if (lives_on_the_host(device)) require_host_memory(bytes, fmt::format("this variant's '{}'", name));
}

}  // namespace gpuduel
