#pragma once

#include <map>
#include <string>

#include <gpuduel/backend.hpp>

#include <gpuduel/results.hpp>

namespace gpuduel {

/// Opens each backend when it is first wanted, and keeps what became of it.
class OpenedBackends {
 public:
  OpenedBackends(const Registry& registry, OpenOptions options)
      : registry_(registry), options_(std::move(options)) {}

  struct Entry {
    BackendRecord record;
    std::optional<Backend> backend;
  };

  Entry& open(const std::string& name);

  /// Replaces each backend whose context was lost, where a new one can be had.
  void reopen_lost();

  /// Of those that were wanted, in the registry's order.
  std::vector<BackendRecord> records() const;

 private:
  const Registry& registry_;
  OpenOptions options_;
  std::map<std::string, Entry> entries_;
  /// Kept, because others may still point to their devices.
  std::vector<Backend> lost_;
};

}  // namespace gpuduel
