#include <gpuduel/algorithms/compact.hpp>

#include <algorithm>
#include <compare>
#include <iterator>

#include <gpuduel/contract.hpp>
#include <gpuduel/reference.hpp>
#include <gpuduel/registry.hpp>

#include "core/capacity.hpp"
#include "core/words.hpp"

namespace gpuduel {
namespace {

using Input = Compact::Input;
using Output = Compact::Output;
using Relation = Compact::Relation;

const std::vector<std::string>& relation_names() {
  static const std::vector<std::string> names{"lt", "le", "gt", "ge", "eq", "ne"};
  return names;
}

bool holds(Relation relation, std::partial_ordering order) {
  switch (relation) {
    case Relation::lt: return std::is_lt(order);
    case Relation::le: return std::is_lteq(order);
    case Relation::gt: return std::is_gt(order);
    case Relation::ge: return std::is_gteq(order);
    case Relation::eq: return std::is_eq(order);
    case Relation::ne: break;
  }
  return std::is_neq(order);
}

/// Needs a float mode that keeps subnormals.
template <class T>
auto predicate_for(const Compact::Test& test) {
  using Compared = std::conditional_t<std::is_same_v<T, float>, float, double>;
  return [relation = test.relation, threshold = static_cast<Compared>(test.threshold)](T value) {
    return holds(relation, static_cast<Compared>(value) <=> threshold);
  };
}

template <class T>
Output compact(const Array<T>& values, const Compact::Test& test, bool split) {
  const auto passes = predicate_for<T>(test);
  std::vector<T> moved;
  moved.reserve(values.size());
  std::ranges::copy_if(values, std::back_inserter(moved), passes);
  const Index count = std::ssize(moved);
  if (split) std::ranges::remove_copy_if(values, std::back_inserter(moved), passes);
  return {.values = Array<T>(std::move(moved)), .count = count};
}

Output reference(const Input& input) {
  const FloatMode exact_comparisons(Subnormals::keep);
  return with_32_bit_type(input.values.type(),
                          [&]<class T>(T) { return compact(input.values.as<T>(), input.keep, input.split); });
}

/// Without the values, any of them may turn out to be kept.
Index moved_count(const Input& input) {
  if (input.split || !has_values(input.values)) return input.values.size();
  return with_32_bit_type(input.values.type(), [&]<class T>(T) {
    return std::ranges::count_if(input.values.as<T>(), predicate_for<T>(input.keep));
  });
}

Work work(const Input& input) {
  const auto size = static_cast<double>(input.values.size());
  return {.bytes_read = 4 * size,
          .bytes_written = 4 * static_cast<double>(moved_count(input)),
          .operations = size};
}

TestPlan test_plan() {
  using enum ElementType;
  const Settings split{{"split", "true"}};
  return {
      .sizes = {"1", "2", "3", "31", "32", "33", "127", "129", "1025", "1152", "4099", "9217"},
      .options = {{}, {{"keep", "le:0.5"}, {"split", "true"}}, {{"keep", "ne:1"}}},
      // Nothing, everything, one run at either end, and values that lie far apart.
      .cases = {{.size = "0"},
                {.size = "0", .type = u32, .options = split},
                {.size = "18432", .options = {{"keep", "lt:0"}}},
                {.size = "18432", .options = {{"keep", "ge:0"}, {"split", "true"}}},
                {.size = "16385", .pattern = "sorted", .options = {{"keep", "gt:0.99"}, {"split", "true"}}},
                {.size = "32769", .pattern = "sorted", .type = i32, .options = {{"keep", "lt:-2e9"}}},
                {.size = "70001", .pattern = "near-one", .type = u32, .options = {{"keep", "eq:3"}}},
                {.size = "70001", .pattern = "special", .options = split}},
      .large_cases = {{.size = "16777259", .pattern = "special", .options = split},
                      {.size = "16777259", .type = u32},
                      {.size = "16777259", .options = {{"keep", "lt:0.0001"}}}}};
}

}  // namespace

void from_text(std::string_view text, Compact::Test& test) {
  const std::vector<std::string> parts = split(text, ':');
  if (parts.size() != 2) {
    throw InputError("expected a relation (lt, le, gt, ge, eq or ne) and a number, such as gt:0, not '" +
                     std::string(text) + "'");
  }
  test.relation = static_cast<Relation>(position_of(parts[0], relation_names()));
  from_text(parts[1], test.threshold);
}

std::string to_text(const Compact::Test& test) {
  return relation_names().at(static_cast<std::size_t>(test.relation)) + ":" + to_text(test.threshold);
}

Algorithm Compact::contract() {
  return define<Compact>(
      {.summary = "The values that pass a test, in their order",
       .inputs = {input("values", &Input::values)},
       .options = {option("keep", &Input::keep, "The test: lt, le, gt, ge, eq or ne, a colon, and a number"),
                   option("split", &Input::split, "Put the other values after the kept ones")},
       .outputs = {output("values", &Output::values, {.origin = Origin::moved}),
                   output("count", &Output::count)},
       .presets = {.quick = {.size = "2^15", .pattern = "signed"},
                   .full = {.size = "2^26", .pattern = "signed"},
                   .headline = Case{.size = "2^28", .pattern = "signed"},
                   .headline_variants = {"cuda/tuned", "peer/cub"}},
       .tests = test_plan()},
      {.shapes = one_list, .reference = reference, .work = work});
}

void add_compact(Registry& registry) { registry.add(Compact::contract()); }

}  // namespace gpuduel
