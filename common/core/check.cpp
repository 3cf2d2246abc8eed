#include <gpuduel/check.hpp>

#include <gpuduel/reference.hpp>

namespace gpuduel {

Checker::Checker(const Algorithm& algorithm, std::any input)
    : algorithm_(algorithm), input_(std::move(input)) {}

Verdict Checker::check(const std::any& output, std::optional<Rule> declared) {
  const FloatMode plain_ieee(Subnormals::keep);
  if (declared == Rule::identical) return compare_with_reference(output);
  if (algorithm_.agreement) {
    const bool is_identical = compare_with_reference(output).ok();
    Verdict verdict = algorithm_.agreement(input_, expected_, output);
    return is_identical && !verdict.mismatch ? Verdict{} : verdict;
  }
  const Rule own_rule = algorithm_.rule ? algorithm_.rule(input_) : Rule::identical;
  if ((own_rule != Rule::identical || declared) && algorithm_.judge) {
    if (!judge_) judge_ = algorithm_.judge(input_);
    if (*judge_) {
      Verdict verdict = (*judge_)(output);
      if (!verdict.mismatch && !verdict.ok() && compare_with_reference(output).ok()) verdict = {};
      verdict.rule = own_rule == Rule::identical ? declared.value_or(own_rule) : own_rule;
      return verdict;
    }
  }
  return compare_with_reference(output);
}

Verdict Checker::compare_with_reference(const std::any& output) {
  if (!expected_.has_value()) expected_ = algorithm_.run_reference(input_);
  return compare_outputs(algorithm_, expected_, output);
}

Verdict compare_outputs(const Algorithm& algorithm, const std::any& expected, const std::any& got) {
  for (const OutputField& field : algorithm.outputs) {
    if (field.diagnostic) continue;
    const AnyArray nothing;
    Verdict verdict = compare_identical(field.name, field.get(expected).value_or(nothing),
                                        field.get(got).value_or(nothing), field.origin);
    if (!verdict.ok()) return verdict;
  }
  return {};
}

}  // namespace gpuduel
