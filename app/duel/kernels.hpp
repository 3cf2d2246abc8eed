// The user's kernels, compiled for one backend and loaded into this process.
#pragma once

#include <string>
#include <vector>

#include <gpuduel/device.hpp>

#include "duel/arguments.hpp"

namespace gpuduel::app::duel {

class Kernels {
 public:
  /// Throws InputError for what does not compile or cannot be fed, and DeviceError if there is no compiler.
  Kernels(const Duel& duel, const DeviceInfo& device);

  const std::vector<Argument>& arguments(int pass) const { return passes_[pass].arguments; }

  /// Throws DeviceError if the launch fails, or if the simulator finds a fault in it.
  void launch(const Moment& moment, void** arguments, void* stream);

  /// What the simulator has remarked on that is no fault. Empty if nothing.
  const std::string& remarks() const { return remarks_; }

 private:
  struct LoadedPass {
    std::string label;
    Size size;
    const duel_kit::Entry* entry = nullptr;
    std::vector<Argument> arguments;
  };

  bool is_simulated_;
  std::vector<LoadedPass> passes_;
  std::string remarks_;
};

}  // namespace gpuduel::app::duel
