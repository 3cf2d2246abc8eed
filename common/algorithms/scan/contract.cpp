#include <gpuduel/algorithms/scan.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include <gpuduel/contract.hpp>
#include <gpuduel/reference.hpp>
#include <gpuduel/registry.hpp>

#include "numerics/exact_terms.hpp"
#include "numerics/running_sum.hpp"

namespace gpuduel {
namespace {

using Input = Scan::Input;
using Output = Scan::Output;
using Op = Scan::Op;

/// Calls `visit(sum)` for each result in turn.
template <class Sum, class T, class Visit>
void for_each_sum(const Array<T>& values, bool exclusive, const Visit& visit) {
  Sum sum{};
  for (const T value : values) {
    if (exclusive) visit(sum);
    sum += Sum(value);
    if (!exclusive) visit(sum);
  }
}

template <class T>
Array<T> running_sums(const Array<T>& values, bool exclusive) {
  std::vector<T> sums;
  sums.reserve(values.size());
  for_each_sum<WideSum<T>>(values, exclusive, [&](auto sum) { sums.push_back(static_cast<T>(sum)); });
  return sums;
}

Array<float> running_sums(const Array<float>& values, bool exclusive) {
  std::vector<float> sums = values.to_vector();
  scan_columns(sums, 1);
  if (exclusive && !sums.empty()) {
    std::ranges::copy_backward(sums.begin(), sums.end() - 1, sums.end());
    sums.front() = 0;
  }
  return sums;
}

template <class T>
Array<T> running_extremes(const Array<T>& values, bool largest, bool exclusive) {
  using Limits = std::numeric_limits<T>;
  T best = largest ? Limits::min() : Limits::max();
  if constexpr (Limits::has_infinity) best = largest ? -Limits::infinity() : Limits::infinity();

  std::vector<T> extremes;
  extremes.reserve(values.size());
  for (const T value : values) {
    if (exclusive) extremes.push_back(best);
    const bool beats = largest ? sort_rank(value) > sort_rank(best) : sort_rank(value) < sort_rank(best);
    if (!std::isnan(best) && (beats || std::isnan(value))) best = value;
    if (!exclusive) extremes.push_back(best);
  }
  return extremes;
}

Output reference(const Input& input) {
  return with_32_bit_type(input.values.type(), [&]<class T>(T) -> Output {
    if (input.op == Op::sum) return {running_sums(input.values.as<T>(), input.exclusive)};
    return {running_extremes(input.values.as<T>(), input.op == Op::max, input.exclusive)};
  });
}

Rule rule(const Input& input) {
  return input.op == Op::sum && input.values.type() == ElementType::f32 ? Rule::within_bound
                                                                        : Rule::identical;
}

/// docs/algorithms/scan.md derives the depth.
Judge<Scan> judge(const Input& input) {
  if (rule(input) == Rule::identical) return {};
  SumBounds bounds(input.values.size());
  for_each_sum<BoundedSum>(input.values.as<float>(), input.exclusive, [&](const BoundedSum& sum) {
    bounds.add(sum, 96 + sum.count / (Index{1} << 17));
  });
  return std::move(bounds).judge("values", &Output::values, {input.values.size()});
}

std::optional<ExactCase<Input, Output>> exact_case(const Input& shapes, int number) {
  if (rule(shapes) == Rule::identical || number >= exact_case_count) return {};
  Input input = shapes;
  input.values = exact_terms(shapes.values.shape(), number);
  return {{exact_case_names.at(number), input, reference(input)}};
}

void validate_guessed_type(const Input& input) {
  if (input.op != Op::sum) return;
  with_32_bit_type(input.values.type(), [&]<class T>(T) {
    for_each_sum<WideSum<T>>(input.values.as<T>(), input.exclusive, refuse_wrapping<T>);
  });
}

Work work(const Input& input) {
  const auto count = static_cast<double>(input.values.size());
  return {.bytes_read = 4 * count, .bytes_written = 4 * count, .operations = count};
}

TestPlan test_plan() {
  using enum ElementType;
  const Settings exclusive{{"exclusive", "true"}};
  const Settings exclusive_max{{"op", "max"}, {"exclusive", "true"}};
  return {
      .sizes = {"1", "2", "3", "5", "16", "17", "33", "256", "257", "2047", "2048", "4099", "8193", "16385"},
      .options = {{}, exclusive, {{"op", "min"}}, exclusive_max},
      // The longest fill more than one node of the look-back's tree.
      .cases = {{.size = "0"},
                {.size = "0", .type = i32, .options = exclusive_max},
                {.size = "8192", .pattern = "signed"},
                {.size = "70001", .pattern = "sorted", .options = {{"op", "max"}}},
                {.size = "70001", .pattern = "reversed", .options = {{"op", "min"}, {"exclusive", "true"}}},
                {.size = "131101", .pattern = "constant", .options = exclusive},
                {.size = "262144", .pattern = "wide"},
                {.size = "370003", .type = i32},
                {.size = "540007", .pattern = "signed"}},
      .large_cases = {{.size = "16777259", .pattern = "signed"},
                      {.size = "16777259", .type = u32, .options = exclusive},
                      {.size = "4194319", .pattern = "sorted", .options = exclusive_max}}};
}

}  // namespace

Algorithm Scan::contract() {
  return define<Scan>(
      {.summary = "Running sums, minima or maxima",
       .equality = "float sums within-bound, the rest identical",
       .inputs = {input("values", &Input::values)},
       .options = {choice("op", &Input::op, {"sum", "min", "max"}, "What to compute"),
                   option("exclusive", &Input::exclusive, "Leave each value out of its own result")},
       .outputs = {output("values", &Output::values)},
       .presets = {.quick = {.size = "2^16"},
                   .full = {.size = "2^26"},
                   .headline = Case{.size = "2^28"},
                   .headline_variants = {"cuda/tuned", "peer/cub"}},
       .tests = test_plan()},
      {.shapes = one_list,
       .reference = reference,
       .work = work,
       .validate_guessed_type = validate_guessed_type,
       .rule = rule,
       .judge = judge,
       .exact_case = exact_case});
}

void add_scan(Registry& registry) { registry.add(Scan::contract()); }

}  // namespace gpuduel
