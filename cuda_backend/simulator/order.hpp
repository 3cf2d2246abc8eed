#pragma once

#include <cstdint>
#include <string_view>

#include <gpuduel/cuda/simulator.hpp>

namespace gpuduel::simulator {

/// The numbers below `count`, each once, from some start in steps that wrap round.
class Walk {
 public:
  Walk(ThreadOrder order, std::uint64_t count);

  std::uint64_t next() {
    const std::uint64_t here = position_;
    position_ += step_;
    if (position_ >= count_) position_ -= count_;
    return here;
  }

 private:
  std::uint64_t count_;
  std::uint64_t position_ = 0;
  std::uint64_t step_ = 1;
};

/// The order for a kernel's next launch. It is never `varied`.
ThreadOrder next_order(std::string_view kernel);

/// Starts the varied sequence afresh, so that a job's orders do not depend on the jobs before it.
void restart_orders();

/// Throws InputError when GPUDUEL_SIM_ORDER is not understood.
ThreadOrder chosen_order();

std::uint64_t scrambled(std::uint64_t value);

}  // namespace gpuduel::simulator
