#pragma once

#include <filesystem>

#include "trace/tracer.hpp"

namespace gpuduel::app {

/// A folder that gets a picture of each array that a pass changed.
class TracePictures {
 public:
  /// Throws InputError now, before the work, unless the folder is new or empty and can be written.
  explicit TracePictures(std::filesystem::path folder);

  void save(const TracedPass& pass) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace gpuduel::app
