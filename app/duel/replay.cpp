#include "duel/replay.hpp"

#include <algorithm>
#include <tuple>

#include <gpuduel/error.hpp>

#include "duel/activity.hpp"

namespace gpuduel::app::duel {
namespace {

void take_errors(const FieldPair& pair, int field, Replay& replay) {
  const std::vector<double> largest = pair.largest_errors();
  const std::vector<double> allowed = pair.largest_bounds();
  FieldErrors& errors = replay.errors.try_emplace(field, FieldErrors{largest, allowed}).first->second;
  for (std::size_t channel = 0; channel < largest.size(); ++channel) {
    if (largest[channel] > errors.largest[channel] || largest[channel] > allowed[channel]) {
      errors.largest[channel] = std::max(errors.largest[channel], largest[channel]);
      errors.allowed[channel] = allowed[channel];
    }
    if (const double magnitude = pair.largest_magnitudes()[channel]; magnitude > 0)
      replay.largest_relative_error = std::max(replay.largest_relative_error, largest[channel] / magnitude);
  }
}

}  // namespace

SteppedSide::SteppedSide(std::shared_ptr<Device> device, const SideMaker& make) : device_(std::move(device)) {
  // Locals, so that after a failure they are freed inside the scope.
  const Device::Scope scope(*device_);
  std::unique_ptr<Workspace> workspace = device_->make_workspace();
  std::unique_ptr<Side> side;
  workspace->lay_out([&] { side = make(*workspace); });
  workspace_ = std::move(workspace);
  side_ = std::move(side);
}

SteppedSide::~SteppedSide() {
  end_activity();
  try {
    const Device::Scope scope(*device_);
    side_.reset();
    workspace_.reset();
  } catch (const DeviceError&) {
    // The context is lost, and its memory with it.
    std::ignore = side_.release();
    std::ignore = workspace_.release();
  }
}

void SteppedSide::upload(const State& state) {
  const Device::Scope scope(*device_);
  side_->upload(state);
  for (const std::shared_ptr<DeviceArray>& array : workspace_->arrays()) {
    if (array->info().role != Role::input) array->poison();
  }
  workspace_->finish();
}

void SteppedSide::run(const Moment& moment) {
  const Device::Scope scope(*device_);
  side_->run(moment);
  workspace_->finish();
}

Array<float> SteppedSide::download(int field) {
  const Device::Scope scope(*device_);
  Array<float> values = side_->download(field);
  end_activity();
  return values;
}

Replay replay(const Duel& duel, SteppedSide& truth, SteppedSide& other, bool resync) {
  Replay replay;
  State state = duel.start();
  std::vector<Index> writes;
  truth.upload(state);
  for (Index step = 0; step < duel.steps; ++step) {
    if (step == 0 || resync) {
      other.upload(state);
      writes.assign(state.size(), 0);
    }
    for (const Moment& moment : duel.moments_of(step)) {
      const State before = state;
      truth.run(moment);
      other.run(moment);
      for (const int field : duel.passes[moment.pass].targets) {
        state[field] = truth.download(field);
        FieldPair pair(duel.fields[field], state[field], other.download(field), ++writes[field]);
        take_errors(pair, field, replay);
        if (!pair.agrees() && !replay.difference) replay.difference = {moment, std::move(pair), before};
      }
      if (replay.difference) return replay;
    }
  }
  return replay;
}

}  // namespace gpuduel::app::duel
