// Runs `compare` on a variant that is only a host function, so that a test can plant any output.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include <gpuduel/contract.hpp>
#include <gpuduel/registry.hpp>

#include "support/command.hpp"

namespace gpuduel::testing {

template <class A>
class PlantedJob final : public Job<A> {
 public:
  using Function = std::function<typename A::Output(const typename A::Input&)>;

  explicit PlantedJob(Function function) : function_(std::move(function)) {}

  /// The work is done here, because `compare` uploads once and computes many times.
  void upload(const typename A::Input& input) override { output_ = function_(input); }
  void compute() override {}
  typename A::Output download() override { return *output_; }

 private:
  Function function_;
  std::optional<typename A::Output> output_;
};

/// The variant is cuda-sim/planted, and declares `rule`.
template <class A>
Registry registry_with_planted(const Algorithm& algorithm, const typename PlantedJob<A>::Function& function,
                               std::optional<Rule> rule = {}) {
  Registry planted;
  planted.add(algorithm);
  planted.add(registry().backend("cuda-sim"));
  planted.add(Variant{
      {.name = "planted", .rule = rule}, algorithm.name, "cuda-sim", [function](Workspace&, const std::any&) {
        return std::make_unique<PlantedJob<A>>(function);
      }});
  return planted;
}

template <class A>
Outcome compare_planted(const Algorithm& algorithm, const std::string& options,
                        const typename PlantedJob<A>::Function& function, std::optional<Rule> rule = {}) {
  return command("compare " + algorithm.name + " --on cuda-sim/planted --budget 1 " + options,
                 registry_with_planted<A>(algorithm, function, rule));
}

}  // namespace gpuduel::testing
