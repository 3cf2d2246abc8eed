#include <gpuduel/algorithms/select.hpp>

#include <algorithm>

#include <fmt/format.h>

#include <gpuduel/contract.hpp>
#include <gpuduel/registry.hpp>

#include "numerics/stable_order.hpp"

namespace gpuduel {
namespace {

using Input = Select::Input;
using Output = Select::Output;

Output reference(const Input& input) {
  std::vector<RankedPosition> order = ranked_positions(input.values);
  const auto wanted = order.begin() + (input.k_or_median() - 1);
  std::ranges::nth_element(order, wanted);
  return {input.values.at(position_in(*wanted))};
}

void validate(const Input& input) {
  const Index count = input.values.size();
  if (count == 0) throw InputError("there are no values to select from");
  if (input.k && (*input.k < 1 || *input.k > count)) {
    throw InputError(fmt::format("--k must be from 1 to {}, the number of values, not {}", count, *input.k));
  }
}

Work work(const Input& input) {
  const auto count = static_cast<double>(input.values.size());
  return {.bytes_read = 4 * count, .bytes_written = 4, .operations = count, .reference_bytes = 8 * count};
}

TestPlan test_plan() {
  using enum ElementType;
  return {.sizes = {"1", "2", "33", "257", "4099"},
          .cases = {{.size = "1025", .pattern = "special", .options = {{"k", "1"}}},
                    {.size = "1025", .pattern = "special", .options = {{"k", "1019"}}},
                    {.size = "1024", .pattern = "special", .type = i32, .options = {{"k", "1024"}}},
                    {.size = "1023", .pattern = "special", .type = u32, .options = {{"k", "1"}}},
                    // Long enough for the simulator to sample.
                    {.size = "70001", .pattern = "signed"},
                    {.size = "70001", .pattern = "few"},
                    {.size = "65536", .pattern = "wide", .type = i32, .options = {{"k", "7"}}},
                    {.size = "65537", .pattern = "sorted", .type = u32, .options = {{"k", "65537"}}}},
          .large_cases = {{.size = "16777259", .pattern = "few"},
                          {.size = "5000011", .pattern = "special", .options = {{"k", "4990000"}}},
                          {.size = "5000011", .pattern = "sorted", .type = i32, .options = {{"k", "3"}}},
                          {.size = "5000011", .pattern = "wide", .type = u32}}};
}

}  // namespace

Algorithm Select::contract() {
  return define<Select>(
      {.summary = "The median, or the k-th smallest value",
       .inputs = {input("values", &Input::values)},
       .options = {option("k", &Input::k, "Which value, from 1 for the least; by default the lower median")},
       .outputs = {output("value", &Output::value, {.origin = Origin::moved})},
       .presets = {.quick = {.size = "2^14"},
                   .full = {.size = "2^24"},
                   .headline = Case{.size = "2^26"},
                   .headline_variants = {"cuda/tuned"}},
       .tests = test_plan()},
      {.shapes = one_list, .validate = validate, .reference = reference, .work = work});
}

void add_select(Registry& registry) { registry.add(Select::contract()); }

}  // namespace gpuduel
