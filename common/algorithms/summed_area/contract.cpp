#include <gpuduel/algorithms/summed_area.hpp>

#include <optional>

#include <gpuduel/contract.hpp>
#include <gpuduel/registry.hpp>

#include "numerics/exact_terms.hpp"
#include "numerics/running_sum.hpp"

namespace gpuduel {
namespace {

using Input = SummedArea::Input;
using Output = SummedArea::Output;

/// Calls `visit(sum)` for each cell of the table in turn.
template <class Sum, class T, class Visit>
void for_each_sum(const Array<T>& grid, const Visit& visit) {
  std::vector<Sum> table_row(grid.columns());
  for (Index y = 0; y < grid.rows(); ++y) {
    Sum along_row{};
    for (Index x = 0; x < std::ssize(table_row); ++x) {
      along_row += Sum(grid[y * std::ssize(table_row) + x]);
      table_row[x] += along_row;
      visit(table_row[x]);
    }
  }
}

template <class T>
Array<T> table_of(const Array<T>& grid) {
  std::vector<T> table;
  table.reserve(grid.size());
  for_each_sum<WideSum<T>>(grid, [&](auto sum) { table.push_back(static_cast<T>(sum)); });
  return {grid.shape(), std::move(table)};
}

/// `scan` down the columns, and then along the rows.
Array<float> table_of(const Array<float>& grid) {
  std::vector<float> table = grid.to_vector();
  const Index width = grid.columns();
  scan_columns(table, width);
  for (Index y = 0; y < grid.rows(); ++y) scan_columns(std::span(table).subspan(y * width, width), 1);
  return {grid.shape(), std::move(table)};
}

Output reference(const Input& input) {
  return with_32_bit_type(input.grid.type(),
                          [&]<class T>(T) -> Output { return {table_of(input.grid.as<T>())}; });
}

Rule rule(const Input& input) {
  return input.grid.type() == ElementType::f32 ? Rule::within_bound : Rule::identical;
}

/// docs/algorithms/summed_area.md derives the depth.
Judge<SummedArea> judge(const Input& input) {
  if (rule(input) == Rule::identical) return {};
  SumBounds bounds(input.grid.size());
  for_each_sum<BoundedSum>(input.grid.as<float>(), [&](const BoundedSum& sum) { bounds.add(sum, 256); });
  return std::move(bounds).judge("table", &Output::table, input.grid.shape());
}

std::optional<ExactCase<Input, Output>> exact_case(const Input& shapes, int number) {
  if (rule(shapes) == Rule::identical || number >= exact_case_count) return {};
  const Input input{exact_terms(shapes.grid.shape(), number)};
  return {{exact_case_names.at(number), input, reference(input)}};
}

void validate_guessed_type(const Input& input) {
  with_32_bit_type(input.grid.type(),
                   [&]<class T>(T) { for_each_sum<WideSum<T>>(input.grid.as<T>(), refuse_wrapping<T>); });
}

Work work(const Input& input) {
  const auto cells = static_cast<double>(input.grid.size());
  return {.bytes_read = 4 * cells, .bytes_written = 4 * cells, .operations = 2 * cells};
}

TestPlan test_plan() {
  using enum ElementType;
  return {.sizes = edge_grids(),
          // Deep trees in each direction, and then more than one node in both.
          .cases = {{.size = "0x0"},
                    {.size = "0x5", .type = i32},
                    {.size = "3x16384", .pattern = "signed"},
                    {.size = "16381x3", .type = i32},
                    {.size = "385x290", .pattern = "signed"},
                    {.size = "1024x512", .pattern = "wide"},
                    {.size = "640x481", .type = u32}},
          .large_cases = {{.size = "4099x4097", .pattern = "signed"},
                          {.size = "16384x1031", .type = u32},
                          {.size = "1031x16384", .type = i32}}};
}

}  // namespace

Algorithm SummedArea::contract() {
  return define<SummedArea>({.summary = "The sum of every rectangle that starts at a grid's top left corner",
                             .equality = "floats within-bound, integers identical",
                             .size_help = "WxH, or N for a square",
                             .inputs = {input("grid", &Input::grid, {.form = Form::grid})},
                             .outputs = {output("table", &Output::table)},
                             .presets = {.quick = {.size = "256x192"},
                                         .full = {.size = "4096x4096"},
                                         .headline = Case{.size = "8192x8192"},
                                         .headline_variants = {"cuda/tuned"}},
                             .tests = test_plan()},
                            {.shapes = one_grid,
                             .reference = reference,
                             .work = work,
                             .validate_guessed_type = validate_guessed_type,
                             .rule = rule,
                             .judge = judge,
                             .exact_case = exact_case});
}

void add_summed_area(Registry& registry) { registry.add(SummedArea::contract()); }

}  // namespace gpuduel
