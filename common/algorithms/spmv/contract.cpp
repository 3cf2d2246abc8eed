#include <gpuduel/algorithms/spmv.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include <fmt/format.h>

#include <gpuduel/contract.hpp>
#include <gpuduel/reference.hpp>
#include <gpuduel/registry.hpp>

#include "core/capacity.hpp"
#include "core/count_and_noun.hpp"
#include "core/host_memory.hpp"
#include "numerics/exact_terms.hpp"
#include "numerics/rounding.hpp"
#include "sparse/contracts.hpp"
#include "sparse/matrix.hpp"
#include "sparse/pairwise_sum.hpp"
#include "sparse/pictures.hpp"

namespace gpuduel {
namespace {

using Input = Spmv::Input;
using Output = Spmv::Output;

Output reference(const Input& input) {
  const Array<std::int32_t>& starts = input.matrix.starts();
  const Array<std::int32_t>& indices = input.matrix.indices();
  const Array<float>& values = input.matrix.values();
  const Array<float> x = input.x_or_ones();
  std::vector<float> sums(input.matrix.rows());
  sparse::for_each_row(starts.values(), [&](Index row) {
    sums[row] = sparse::pairwise_sum(starts[row], starts[row + 1] - starts[row],
                                     [&](Index entry) { return values[entry] * x[indices[entry]]; });
  });
  return {std::move(sums)};
}

/// For peers. In any order, a term is rounded once as a product, and in fewer additions than its row has
/// terms.
Judge<Spmv> judge(const Input& input) {
  const Array<std::int32_t>& starts = input.matrix.starts();
  const Array<std::int32_t>& indices = input.matrix.indices();
  const Array<float>& values = input.matrix.values();
  const Array<float> x = input.x_or_ones();
  std::vector<double> sums(input.matrix.rows());
  std::vector<double> bounds(sums.size());
  sparse::for_each_row(starts.values(), [&](Index row) {
    double sizes = 0;
    double flushed = 0;
    for (Index entry = starts[row]; entry < starts[row + 1]; ++entry) {
      const float a = values[entry];
      const float b = x[indices[entry]];
      const double term = double{a} * b;
      sums[row] += term;
      if (std::isfinite(term)) sizes += std::abs(term);
      if (std::fpclassify(a) == FP_SUBNORMAL || std::fpclassify(b) == FP_SUBNORMAL) flushed += std::abs(term);
    }
    const Index count = starts[row + 1] - starts[row];
    bounds[row] = std::isnan(sums[row]) ? 0 : sum_error_bound(sizes, count + 1, count) + flushed;
  });
  return [exact = Array<double>(std::move(sums)), bounds = std::move(bounds)](const Output& output) {
    return compare_within("values", exact, bounds, output.values);
  };
}

/// The entries stay where they are. In case 0, x goes up to 4; in case 1, it is 1 or -1.
std::optional<ExactCase<Input, Output>> exact_case(const Input& shapes, int number) {
  if (number >= exact_case_count) return {};
  constexpr Index largest_x = 4;
  const Array<std::int32_t>& starts = shapes.matrix.starts();
  std::vector<float> values(shapes.matrix.entries());
  sparse::for_each_row(starts.values(), [&](Index row) {
    const Index count = starts[row + 1] - starts[row];
    if (count == 0) return;
    std::ranges::copy(
        number == 0 ? small_terms(count, exact_total / largest_x, row) : wide_terms(count, 16, row),
        &values[starts[row]]);
  });
  std::vector<float> x(shapes.x.size());
  for (Index column = 0; column < std::ssize(x); ++column)
    x[column] =
        number == 0 ? static_cast<float>(1 + random_bits(1, column) % largest_x) : random_sign(1, column);

  Input input = shapes;
  input.matrix = sparse::with_values(shapes.matrix, std::move(values));
  input.x = Array<float>(shapes.x.shape(), std::move(x));
  return {{exact_case_names.at(number), input, reference(input)}};
}

void validate(const Input& input) {
  if (input.x.size() != 0 && input.x.size() != input.matrix.columns()) {
    throw InputError(fmt::format("the matrix has {}, so --x must have as many values, not {}",
                                 count_and_noun(input.matrix.columns(), "column"), input.x.size()));
  }
}

/// A generated x is not all ones, which would hide a wrong column.
void generate(Input& input, Recipe recipe) {
  const bool is_special = recipe.pattern == "special";
  if (is_special) recipe.pattern = "directed";
  const SparseMatrix edges = sparse::generate_graph(recipe, input.degree);
  recipe.pattern = is_special ? "special" : "signed";
  input.matrix = sparse::with_values(edges, generate_values(recipe, {edges.entries()}).as<float>());
  input.x = generate_values(recipe.next(), {edges.columns()}).as<float>();
}

Work work(const Input& input) {
  const auto entries = static_cast<double>(input.matrix.entries());
  const auto rows = static_cast<double>(input.matrix.rows());
  return {.bytes_read =
              8 * entries + 4 * rows + 4 * std::min(entries, static_cast<double>(input.matrix.columns())),
          .bytes_written = 4 * rows,
          .operations = 2 * entries};
}

Picture picture(const Input& input, const Output& output) {
  Picture drawn = sparse::draw_pattern(input.matrix, output.values, "product");
  drawn.annotations.title = "The matrix, and its product with the vector";
  return drawn;
}

std::string summarise(const Input& input, const Output& output) {
  const SparseMatrix& matrix = input.matrix;
  const Array<float>& values = output.values;
  std::string text = fmt::format("{} x {} matrix, {}\nvalues:", matrix.rows(), matrix.columns(),
                                 count_and_noun(matrix.entries(), "entry", "entries"));
  constexpr Index most_shown = 16;
  for (Index row = 0; row < std::min(values.size(), most_shown); ++row) text += " " + to_text(values[row]);
  text += values.size() > most_shown ? " ... (-o FILE saves them)\n" : "\n";
  if (values.size() == 0) return text;

  const auto largest =
      std::ranges::max_element(values, {}, [](float value) { return sort_rank(value); }) - values.begin();
  const std::int64_t id = matrix.ids()[largest];
  return text +
         fmt::format("largest: {}, at {}\nsum: {:.9g}\n", to_text(values[largest]),
                     id == largest ? fmt::format("row {}", id) : fmt::format("id {} (row {})", id, largest),
                     std::accumulate(values.begin(), values.end(), 0.0));
}

std::vector<std::string> patterns() {
  std::vector<std::string> names = sparse::graph_patterns();
  names.emplace_back("special");
  return names;
}

TestPlan test_plan() {
  TestPlan plan = sparse::graph_test_plan({{}, {{"degree", "2"}}});
  plan.sizes.insert(plan.sizes.end(), {"257", "1025"});
  plan.cases.insert(plan.cases.end(), {{.size = "0"},
                                       {.size = "70001", .pattern = "path"},
                                       {.size = "70001", .pattern = "isolated"},
                                       {.size = "4099", .pattern = "special", .options = {{"degree", "2"}}}});
  plan.large_cases.push_back({.size = "16777259", .pattern = "path"});
  return plan;
}

}  // namespace

Array<float> Spmv::Input::x_or_ones() const {
  if (x.size() > 0) return x;
  if (!has_values(matrix.starts()))
    return Array<float>(AnyArray::shape_only(ElementType::f32, {matrix.columns()}));
  require_host_memory(4 * static_cast<double>(matrix.columns()), "a one for each column");
  return std::vector<float>(matrix.columns(), 1);
}

Algorithm Spmv::contract() {
  return define<Spmv>(
      {.summary = "A sparse matrix times a vector",
       .size_help = sparse::size_help,
       .inputs = {input("matrix", &Input::matrix),
                  input("x", &Input::x, {.option_help = "The vector, a value for each column; else ones"})},
       .options = {sparse::degree_option<Input>()},
       .outputs = {output("values", &Output::values)},
       .patterns = patterns(),
       .presets = {.quick = {.size = "1024", .pattern = "rmat"},
                   .full = {.size = "2^20", .pattern = "rmat"},
                   .headline = Case{.size = "2^22", .pattern = "rmat"},
                   .headline_variants = {"cuda/tuned", "peer/cusparse"},
                   .further_headlines = {{.size = "2^24", .pattern = "grid"}}},
       .tests = test_plan()},
      {.generate = generate,
       .validate = validate,
       .reference = reference,
       .work = work,
       .judge = judge,
       .picture = picture,
       .summarise = summarise,
       .validate_options = sparse::require_valid_degree<Input>,
       .exact_case = exact_case,
       .count_edges = [](const Input& input, const Output&) {
         return static_cast<double>(input.matrix.entries());
       }});
}

void add_spmv(Registry& registry) { registry.add(Spmv::contract()); }

}  // namespace gpuduel
