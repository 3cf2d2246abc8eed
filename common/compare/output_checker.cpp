#include "compare/output_checker.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include <gpuduel/reference.hpp>

namespace gpuduel {
namespace {

Status status_of(const Verdict& verdict) {
  if (!verdict.ok()) return verdict.mismatch ? Status::differs : Status::skipped;
  if (verdict.rule == Rule::identical) return Status::identical;
  return verdict.rule == Rule::within_bound ? Status::within_bound : Status::consistent;
}

double reference_cost(const Work& work) { return std::max(work.operations, work.reference_operations); }

}  // namespace

double operations_in_a_minute() { return 60 * 2e9 * std::max(1U, std::thread::hardware_concurrency()); }

OutputChecker::OutputChecker(const Algorithm& algorithm, std::any input, double affordable_operations)
    : algorithm_(algorithm),
      input_(std::move(input)),
      checks_only_a_part_(algorithm.check_part &&
                          reference_cost(algorithm.work(input_)) > affordable_operations),
      checker_(algorithm_, input_) {
  if (!algorithm.reference) return;
  algorithm_.reference = [this, reference = algorithm.reference](const std::any& given) {
    return reference_output_.has_value() ? reference_output_ : reference(given);
  };
}

Verdict OutputChecker::check(const OpenedVariant& opened, const std::any& output,
                             const std::any& earlier_output, Result& result) {
  const Variant& variant = opened.variant;
  if (variant.id() == "cpu/reference" && earlier_output.has_value()) reference_output_ = output;
  Verdict verdict;
  if (variant.id() == algorithm_.truth) {
    verdict = checker_.compare_with_reference(output);
    result.notes.emplace_back(verdict.ok()
                                  ? "this is the truth, which is checked only against its own earlier run"
                                  : "this is the truth, but two runs of it gave different bits");
  } else {
    verdict =
        checks_only_a_part_ ? check_in_part(output, variant, result) : checker_.check(output, variant.rule);
  }
  if (!verdict.mismatch && earlier_output.has_value()) {
    verdict.mismatch = compare_outputs(algorithm_, earlier_output, output).mismatch;
    if (verdict.mismatch)
      result.notes.emplace_back("two runs gave different bits; the first one's are shown as expected");
  }
  result.status = status_of(verdict);
  if (!verdict.ok()) result.reason = verdict.describe();
  if (verdict.ok() && !verdict.caveat.empty()) result.notes.push_back(verdict.caveat);
  if (verdict.ok() && algorithm_.count_edges) result.edges = algorithm_.count_edges(input_, output);
  if (algorithm_.warnings) {
    for (std::string& warning : algorithm_.warnings(input_, output))
      result.notes.push_back(std::move(warning));
  }
  return verdict;
}

Verdict OutputChecker::check_in_part(const std::any& output, const Variant& variant, Result& result) {
  result.is_checked_in_part = true;
  result.notes.emplace_back(
      "only a part was checked against the reference, which would take minutes in full");
  if (first_output_.has_value() && !variant.rule) {
    result.notes.back() += "; all of it was checked against " + first_variant_;
    return compare_outputs(algorithm_, first_output_, output);
  }
  const FloatMode like_the_gpus(Subnormals::flush);
  Verdict verdict = algorithm_.check_part(input_, output);
  if (verdict.ok() && verdict.rule == Rule::identical && !variant.rule) {
    first_output_ = output;
    first_variant_ = variant.id();
  }
  return verdict;
}

}  // namespace gpuduel
