// The work of a GL variant, as the runtime's observer sees it.
#pragma once

#include <any>
#include <string>
#include <vector>

#include <gpuduel/backend.hpp>

namespace gpuduel::app {

/// A draw, a fill or a copy.
struct PassCounts {
  std::string program;
  /// The texels that it covers, or the points that it draws.
  Index fragments = 0;
  /// A texel of each target for each fragment, so a fragment that is discarded counts too.
  Index bytes_written = 0;
};

/// Of a prepared job's compute step, in order.
std::vector<PassCounts> count_passes(Run run, const std::any& input);

/// A table with a row for each shader.
std::string describe_passes(const std::vector<PassCounts>& passes);

}  // namespace gpuduel::app
