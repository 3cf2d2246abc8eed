// What one request of a warp costs.
#pragma once

#include <array>
#include <cstdint>

#include "simulator/findings.hpp"
#include "simulator/vectors.hpp"

namespace gpuduel::simulator {

struct Request {
  unsigned lanes = 0;
  /// For each lane: 1, 2, 4, 8 or 16, at an address that is a multiple.
  unsigned bytes = 0;
  /// The low bits are enough to tell sectors and banks apart.
  std::array<std::uint32_t, warpSize> addresses{};
};

/// Adds the request, and the distinct pieces of 32 bytes that it touches.
void add_global_request(Traffic& traffic, const Request& request);

/// Adds the request, and the passes that 32 banks of one word each need for it.
void add_shared_request(Traffic& traffic, const Request& request, bool is_load);

}  // namespace gpuduel::simulator
