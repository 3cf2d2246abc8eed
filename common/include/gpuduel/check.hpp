#pragma once

#include <any>
#include <functional>
#include <optional>

#include <gpuduel/contract.hpp>
#include <gpuduel/verdict.hpp>

namespace gpuduel {

/// Judges outputs for one input. The reference runs once, when it is first needed.
class Checker {
 public:
  /// The algorithm must outlive the checker.
  Checker(const Algorithm& algorithm, std::any input);

  /// `declared` is a variant's own rule. `identical` always counts, and a looser one wherever the contract
  /// has a judge for this input. Where the judge can check nothing, only the reference's own bits are ok.
  Verdict check(const std::any& output, std::optional<Rule> declared = {});

  /// By the `identical` rule, whatever the contract's is.
  Verdict compare_with_reference(const std::any& output);

 private:
  const Algorithm& algorithm_;
  std::any input_;
  std::any expected_;
  std::optional<std::function<Verdict(const std::any&)>> judge_;
};

/// Compares every output of two runs by the `identical` rule.
Verdict compare_outputs(const Algorithm& algorithm, const std::any& expected, const std::any& got);

/// Checks an output against the CPU reference, by the algorithm's equality rule.
template <class A>
Verdict check(const typename A::Input& input, const typename A::Output& output,
              std::optional<Rule> declared = {}) {
  const Algorithm algorithm = A::contract();
  algorithm.require_valid(input);
  return Checker(algorithm, input).check(output, declared);
}

}  // namespace gpuduel
