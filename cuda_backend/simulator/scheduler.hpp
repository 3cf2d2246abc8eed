#pragma once

#include <string>

#include <gpuduel/cuda/simulator.hpp>

#include "simulator/launch.hpp"

namespace gpuduel::simulator {

struct Call {
  Caller caller = nullptr;
  const void* kernel = nullptr;
  void** arguments = nullptr;
};

/// Sets up the threads for blocks of `blockDim`.
void prepare_blocks(const Call& call, ThreadOrder order);

/// Runs the block `blockIdx`. Returns what went wrong, to follow the block's name in a message, or nothing.
std::string run_block();

/// The running thread's position in its block.
unsigned current_thread();

}  // namespace gpuduel::simulator
