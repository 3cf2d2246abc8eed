// A duel as an ordinary algorithm, with the variants gl/shader and cuda/kernel or cuda-sim/kernel.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include <gpuduel/contract.hpp>
#include <gpuduel/registry.hpp>

#include "duel/kernels.hpp"
#include "duel/replay.hpp"

namespace gpuduel::app::duel {

struct DuelContract {
  /// Each duel puts its own in this one's place.
  static constexpr std::string_view name = "duel";

  struct Input {
    State fields;
    Index steps = 1;
  };

  struct Output {
    /// By field. Only Duel::results have values.
    State fields;
  };
};

class DuelRegistry {
 public:
  /// `duel` must outlive it. With `resync`, a replay judges the other side, and not its final values.
  DuelRegistry(const Duel& duel, bool resync);
  DuelRegistry(const DuelRegistry&) = delete;
  DuelRegistry& operator=(const DuelRegistry&) = delete;

  /// Opening "cuda" or "cuda-sim" also compiles the kernels. Each backend is opened only once.
  Registry registry(const std::string& kernel_backend);
  std::shared_ptr<Device> open(const std::string& backend, const OpenOptions& options);

  DuelContract::Input input() const { return {duel_.start(), duel_.steps}; }

  /// The backend must have been opened.
  SteppedSide stepped(const std::string& backend, const Duel& duel);
  Replay replay_on(const std::string& kernel_backend, bool resync);

  /// What a backend's variant gave when it last ran. Null if it never came to an end.
  const State* output_of(const std::string& backend) const;
  const Kernels& kernels_on(const std::string& backend) const { return kernels_.at(backend); }

 private:
  Algorithm algorithm(const std::string& kernel_backend);
  Variant variant_on(const std::string& backend);
  Verdict judge(const State& expected, const State& got, const std::string& kernel_backend);
  std::shared_ptr<Device> open_anew(const std::string& backend, const OpenOptions& options);
  std::unique_ptr<Side> make_side(const std::string& backend, Workspace& workspace, const Duel& duel);

  const Duel& duel_;
  bool resync_;
  SourceFiles sources_;
  std::map<std::string, std::shared_ptr<Device>> devices_;
  std::map<std::string, Kernels> kernels_;
  std::map<std::string, State> outputs_;
  std::optional<Replay> resynced_;
};

/// "gl/shader", or such as "cuda/kernel".
std::string variant_id(const std::string& backend);

}  // namespace gpuduel::app::duel
