#include <gpuduel/workspace.hpp>

#include <fmt/format.h>

namespace gpuduel {

void DeviceArray::require_fit(const AnyArray& values) const {
  if (values.type() == info_.type && values.size() == element_count(info_.shape)) return;
  throw std::logic_error(fmt::format("'{}' holds {} {} values, not {} {} ones", info_.name,
                                     element_count(info_.shape), name_of(info_.type), values.size(),
                                     name_of(values.type())));
}

std::vector<std::shared_ptr<DeviceArray>> Workspace::arrays() const {
  std::vector<std::shared_ptr<DeviceArray>> alive;
  for (const std::weak_ptr<DeviceArray>& tracked : arrays_) {
    if (auto array = tracked.lock()) alive.push_back(std::move(array));
  }
  return alive;
}

void Workspace::require_preparing(std::string_view action) const {
  if (sealed_) throw std::logic_error(fmt::format("a job may {} only while it is being prepared", action));
}

void Workspace::track(const std::shared_ptr<DeviceArray>& array) {
  array->poison();
  arrays_.push_back(array);
}

}  // namespace gpuduel
