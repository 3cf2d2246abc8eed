// Running both sides pass by pass, to find where they part.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>

#include <gpuduel/device.hpp>

#include "duel/agreement.hpp"
#include "duel/side.hpp"

namespace gpuduel::app::duel {

using SideMaker = std::function<std::unique_ptr<Side>(Workspace&)>;

/// A side with a workspace of its own, which waits for the device after every call.
class SteppedSide {
 public:
  SteppedSide(std::shared_ptr<Device> device, const SideMaker& make);
  ~SteppedSide();
  SteppedSide(const SteppedSide&) = delete;
  SteppedSide& operator=(const SteppedSide&) = delete;

  /// Also poisons what passes write to, so that a texel which they leave out shows.
  void upload(const State& state);
  void run(const Moment& moment);
  Array<float> download(int field);

 private:
  std::shared_ptr<Device> device_;
  std::unique_ptr<Workspace> workspace_;
  std::unique_ptr<Side> side_;
};

struct Difference {
  Moment when;
  FieldPair values;
  /// The truth's state, from which that pass started. Empty if the truth is a saved array.
  State before;
};

/// One number for each channel.
struct FieldErrors {
  std::vector<double> largest;
  std::vector<double> allowed;
};

struct Replay {
  std::optional<Difference> difference;
  /// By field, over all passes up to and with the one that differs.
  std::map<int, FieldErrors> errors;
  /// The largest of those, over its channel's largest magnitude.
  double largest_relative_error = 0;
};

/// Stops at the first pass that differs. With `resync`, every step starts from the truth's state.
Replay replay(const Duel& duel, SteppedSide& truth, SteppedSide& other, bool resync);

}  // namespace gpuduel::app::duel
