#pragma once

#include <mutex>
#include <sstream>
#include <string>

#include "simulator/host_api.hpp"

namespace gpuduel::simulator {

/// Without fmt, so that a student's program links with nothing but the simulator and Boost.Context.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream stream;
  (stream << ... << parts);
  return stream.str();
}

inline std::string coordinates(uint3 place) { return text('(', place.x, ", ", place.y, ", ", place.z, ')'); }

/// Makes `status` this host thread's last error, and returns it.
cudaError_t report(cudaError_t status, const std::string& message);

/// Keeps the last error for the next call that waits for the device, which is where a GPU reports a fault.
void defer_last_error();

/// Held by every call that touches the device's state.
std::recursive_mutex& device_mutex();

}  // namespace gpuduel::simulator
