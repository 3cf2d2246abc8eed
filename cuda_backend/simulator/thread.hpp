#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "observer.hpp"
#include "simulator/engine.hpp"
#include "simulator/vectors.hpp"

namespace gpuduel::simulator {

class Fiber;

enum class Waiting : std::uint8_t { nothing, block, warp, active_lanes, turn };

struct Thread {
  uint3 index{};
  /// Its position in the block, with x running fastest.
  std::uint16_t number = 0;
  Waiting waiting = Waiting::nothing;
  /// Known once it has had to wait.
  Fiber* fiber = nullptr;
  /// Its local variables lie below this.
  const void* stack_top = nullptr;
  /// Where it waits.
  Site site;
  CodeAddress code = nullptr;

  // Its part in a warp's operation.
  WarpOp op = WarpOp::sync;
  unsigned mask = 0;
  unsigned source = 0;
  std::uint64_t value = 0;
  std::uint64_t result = 0;

  unsigned lane() const { return number % warpSize; }
  unsigned warp() const { return number / warpSize; }
  unsigned bit() const { return 1U << lane(); }
};

/// Works out the result of each of the `lanes`, which have all come to one operation.
void resolve(Thread* warp, unsigned lanes);

/// Says who waits where, in a block that cannot go on.
std::string describe_waits(std::span<const Thread> threads);

}  // namespace gpuduel::simulator
