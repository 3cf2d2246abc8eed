// One side of a duel on its device: the shaders, or the kernels.
#pragma once

#include <memory>

#include <gpuduel/workspace.hpp>

#include "duel/duel.hpp"

namespace gpuduel::app::duel {

class Kernels;

/// A field has three copies on the device. Copy 0 keeps what was uploaded, so that the work can be repeated,
/// and passes write to copies 1 and 2 in turn.
class Side {
 public:
  explicit Side(const Duel& duel) : duel_(duel), present_(duel.fields.size()) {}
  virtual ~Side() = default;
  Side(const Side&) = delete;
  Side& operator=(const Side&) = delete;

  void upload(const State& state) {
    for (int field = 0; field < std::ssize(state); ++field) upload_copy_0(field, state[field]);
    restart();
  }

  /// Every field is again what was uploaded.
  virtual void restart() { present_.assign(present_.size(), 0); }

  void run(const Moment& moment) {
    write_targets(moment);
    for (const int field : duel_.passes[moment.pass].targets) present_[field] = next(field);
  }

  virtual Array<float> download(int field) const = 0;

 protected:
  const Duel& duel() const { return duel_; }
  int present(int field) const { return present_[field]; }
  int next(int field) const { return present_[field] == 1 ? 2 : 1; }

  /// Only a field that is written needs all three.
  int copies_of(int field) const { return duel_.writes_to(field, 1) > 0 ? 3 : 1; }

 private:
  virtual void upload_copy_0(int field, const Array<float>& values) = 0;
  virtual void write_targets(const Moment& moment) = 0;

  const Duel& duel_;
  std::vector<int> present_;
};

// Each takes its own backend's workspace. `duel` and `kernels` must outlive the side.

/// Throws InputError for a shader that does not compile.
std::unique_ptr<Side> make_shader_side(Workspace& workspace, const Duel& duel);

inline namespace on_gpu {
std::unique_ptr<Side> make_kernel_side(Workspace& workspace, const Duel& duel, Kernels& kernels);
}

inline namespace on_simulator {
std::unique_ptr<Side> make_kernel_side(Workspace& workspace, const Duel& duel, Kernels& kernels);
}

}  // namespace gpuduel::app::duel
