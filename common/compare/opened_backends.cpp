#include "compare/opened_backends.hpp"

namespace gpuduel {
namespace {

bool takes_work(Device& device) try {
  const Device::Scope scope(device);
  return device.make_workspace() != nullptr;
} catch (const DeviceError&) {
  return false;
}

}  // namespace

OpenedBackends::Entry& OpenedBackends::open(const std::string& name) {
  if (const auto found = entries_.find(name); found != entries_.end()) return found->second;
  Entry entry{.record = {.name = name}};
  try {
    entry.backend = registry_.open(name, options_);
    entry.record.device = entry.backend->device().info();
  } catch (const DeviceError& error) {
    entry.record.problem = error.what();
  }
  return entries_.emplace(name, std::move(entry)).first->second;
}

void OpenedBackends::reopen_lost() {
  for (auto& [name, entry] : entries_) {
    if (!entry.backend || takes_work(entry.backend->device())) continue;
    try {
      lost_.push_back(std::exchange(*entry.backend, registry_.open(name, options_)));
    } catch (const DeviceError&) {
      continue;  // Its variants will fail, and say why.
    }
  }
}

std::vector<BackendRecord> OpenedBackends::records() const {
  std::vector<BackendRecord> records;
  for (const BackendInfo& backend : registry_.backends()) {
    if (const auto found = entries_.find(backend.name); found != entries_.end())
      records.push_back(found->second.record);
  }
  return records;
}

}  // namespace gpuduel
