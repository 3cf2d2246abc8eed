#include <gpuduel/algorithms/matmul.hpp>

#include <algorithm>
#include <cmath>
#include <optional>

#include <fmt/format.h>

#include <gpuduel/check.hpp>
#include <gpuduel/contract.hpp>
#include <gpuduel/reference.hpp>
#include <gpuduel/registry.hpp>

#include "core/count_and_noun.hpp"
#include "numerics/exact_terms.hpp"
#include "numerics/rounding.hpp"

namespace gpuduel {
namespace {

using Input = Matmul::Input;
using Output = Matmul::Output;

/// The product in double, of the entries as `read` sees them.
template <class Read>
std::vector<double> multiply(const Array<float>& a, const Array<float>& b, Read read) {
  // A band of rows at a time, which share each row of b while it is in the cache.
  constexpr Index band = 16;
  const Index n = b.columns();
  std::vector<double> sums(a.rows() * n);
  parallel_for(ceil_div(a.rows(), band), 2 * band * b.size(), [&](Index begin, Index end) {
    std::vector<double> row_of_b(n);
    for (Index top = begin * band; top < end * band; top += band) {
      for (Index term = 0; term < b.rows(); ++term) {
        std::transform(&b(term, 0), &b(term, 0) + n, row_of_b.begin(), read);
        for (Index row = top; row < std::min(top + band, a.rows()); ++row) {
          const double factor = read(a(row, term));
          for (Index column = 0; column < n; ++column) sums[row * n + column] += factor * row_of_b[column];
        }
      }
    }
  });
  return sums;
}

constexpr auto as_it_is = [](double value) { return value; };

Output reference(const Input& input) {
  const std::vector<double> sums = multiply(input.a, input.b, as_it_is);
  return {.product = {{input.a.rows(), input.b.columns()}, {sums.begin(), sums.end()}}};
}

bool is_subnormal(float value) { return std::fpclassify(value) == FP_SUBNORMAL; }

/// The most that is lost when subnormal factors are flushed to zero. It is infinite where one of them meets
/// an infinity, which gives NaN if it is flushed and an infinity if it is not.
double flushed_terms(const Input& input, Index row, Index column) {
  double lost = 0;
  for (Index term = 0; term < input.b.rows(); ++term) {
    const float a = input.a(row, term);
    const float b = input.b(term, column);
    if (is_subnormal(a) || is_subnormal(b)) lost += std::abs(double{a} * b);
  }
  return lost;
}

/// In any order, a term is rounded once as a product and in at most k - 1 additions.
Judge<Matmul> judge(const Input& input) {
  const Index k = input.b.rows();
  const Index n = input.b.columns();
  const Array<double> exact({input.a.rows(), n}, multiply(input.a, input.b, as_it_is));
  std::vector<double> bounds =
      multiply(input.a, input.b, [](double value) { return std::isfinite(value) ? std::abs(value) : 0; });

  std::vector<bool> row_has_subnormal(input.a.rows());
  std::vector<bool> column_has_subnormal(n);
  for (Index i = 0; i < input.a.size(); ++i) {
    if (is_subnormal(input.a[i])) row_has_subnormal[i / k] = true;
  }
  for (Index i = 0; i < input.b.size(); ++i) {
    if (is_subnormal(input.b[i])) column_has_subnormal[i % n] = true;
  }
  parallel_for(exact.size(), 64, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      bounds[i] = sum_error_bound(bounds[i], k + 1, k);
      if (row_has_subnormal[i / n] || column_has_subnormal[i % n])
        bounds[i] += flushed_terms(input, i / n, i % n);
      if (std::isnan(exact[i])) bounds[i] = 0;
    }
  });
  return [exact, bounds = std::move(bounds)](const Output& output) {
    return compare_within("product", exact, bounds, output.product);
  };
}

Array<float> rows_of(const Array<float>& matrix, const std::vector<Index>& rows) {
  std::vector<float> values;
  for (const Index row : rows)
    values.insert(values.end(), &matrix(row, 0), &matrix(row, 0) + matrix.columns());
  return {{std::ssize(rows), matrix.columns()}, std::move(values)};
}

/// A row of the product depends on one row of a. This checks the first, the last and some between them.
Verdict check_some_rows(const Input& input, const Output& output) {
  const Index m = input.a.rows();
  const Shape shape{m, input.b.columns()};
  if (output.product.shape() != shape)
    return compare_identical("product", AnyArray::shape_only(ElementType::f32, shape), output.product);

  const Index count = std::min<Index>(m, 64);
  std::vector<Index> rows(count);
  for (Index i = 1; i < count; ++i) rows[i] = i * (m - 1) / (count - 1);
  Verdict verdict =
      check<Matmul>({.a = rows_of(input.a, rows), .b = input.b}, {rows_of(output.product, rows)});
  if (verdict.mismatch) verdict.mismatch->position.front() = rows[verdict.mismatch->position.front()];
  return verdict;
}

/// A row of a (`factor` 0) or a column of b (`factor` 1) in an exact case. In case 1 each wide value meets 1
/// or -1: those of a are in the even terms, and those of b in the odd ones.
std::vector<float> exact_line(int number, int factor, Index k, std::uint64_t seed) {
  constexpr Index largest_of_b = 4;
  if (number == 0) return small_terms(k, factor == 0 ? exact_total / largest_of_b : largest_of_b * k, seed);
  const std::vector<float> wide = wide_terms((k + 1 - factor) / 2, 16, seed);
  std::vector<float> line(k);
  for (Index term = 0; term < k; ++term)
    line[term] = term % 2 == factor ? wide[term / 2] : random_sign(seed, term);
  return line;
}

/// A matrix of this shape that repeats `part` across and down.
Array<float> repeated(const Array<float>& part, Index rows, Index columns) {
  const Index width = part.columns();
  std::vector<float> values(rows * columns);
  for (Index row = 0; row < rows; ++row) {
    const float* const source = &part(row % part.rows(), 0);
    for (Index left = 0; left < columns; left += width)
      std::copy_n(source, std::min(width, columns - left), &values[row * columns + left]);
  }
  return {{rows, columns}, std::move(values)};
}

/// The rows of a and the columns of b repeat, so the product does too, and only its corner has to be
/// computed.
std::optional<ExactCase<Input, Output>> exact_case(const Input& shapes, int number) {
  if (number >= exact_case_count) return {};
  constexpr Index period = 31;  // A prime, so that a tile in the wrong place does not look right.
  const Index m = shapes.a.rows();
  const Index k = shapes.b.rows();
  const Index n = shapes.b.columns();
  const Index rows = std::min(m, period);
  const Index columns = std::min(n, period);

  std::vector<float> a(rows * k);
  for (Index row = 0; row < rows; ++row) std::ranges::copy(exact_line(number, 0, k, row), &a[row * k]);
  std::vector<float> b(k * columns);
  for (Index column = 0; column < columns; ++column) {
    const std::vector<float> line = exact_line(number, 1, k, period + column);
    for (Index term = 0; term < k; ++term) b[term * columns + column] = line[term];
  }
  const Input corner{.a = {{rows, k}, std::move(a)}, .b = {{k, columns}, std::move(b)}};
  return {{exact_case_names.at(number),
           {.a = repeated(corner.a, m, k), .b = repeated(corner.b, k, n)},
           {.product = repeated(reference(corner).product, m, n)}}};
}

void validate(const Input& input) {
  if (input.a.size() == 0 || input.b.size() == 0) throw InputError("a matrix is empty");
  if (input.a.columns() != input.b.rows()) {
    throw InputError(fmt::format("a has {}, so b must have as many rows, not {}",
                                 count_and_noun(input.a.columns(), "column"), input.b.rows()));
  }
  element_count({input.a.rows(), input.b.columns()});  // Refuses a product that is too large.
}

std::vector<Shape> shapes(const Recipe& recipe) {
  const std::vector<Index>& size = recipe.size;
  if (size.size() != 1 && size.size() != 3) throw InputError("the size of a matrix product is N or MxKxN");
  const Index k = size[size.size() / 2];
  return {Shape{size.front(), k}, Shape{k, size.back()}};
}

Work work(const Input& input) {
  const auto entries = static_cast<double>(input.a.rows() * input.b.columns());
  const double operations = 2 * entries * static_cast<double>(input.b.rows());
  return {.bytes_read = 4 * static_cast<double>(input.a.size() + input.b.size()),
          .bytes_written = 4 * entries,
          .operations = operations,
          .reference_operations = 3 * operations,
          .reference_bytes = 8 * entries};
}

std::string size_text(const Input& input) {
  return fmt::format("{}x{}x{}", input.a.rows(), input.b.rows(), input.b.columns());
}

TestPlan test_plan() {
  return {.sizes = {"1", "2x1x3", "1x67x1", "3x2x5", "4x4x4", "7x9x5", "9x33x7", "33x17x31", "16x64x32",
                    "5x1031x6"},
          .cases = {{.size = "65x7x67", .pattern = "special"},
                    {.size = "3x7x259", .pattern = "wide"},
                    // Blocks share the sums of a row, a few rows, a column and a tile.
                    {.size = "1x301x131", .pattern = "signed"},
                    {.size = "3x1101x13", .pattern = "special"},
                    {.size = "19x4101x1", .pattern = "signed"},
                    {.size = "9x131x65", .pattern = "signed"},
                    {.size = "601x3x3", .pattern = "special"},
                    // Each side in turn is longer than any texture's.
                    {.size = "2x70001x1", .pattern = "few"},
                    {.size = "5x33001x6"}},
          .large_cases = {{.size = "2047x515x2049", .pattern = "signed"},
                          {.size = "259x256x131", .pattern = "wide"},
                          {.size = "131x301x259", .pattern = "special"},
                          {.size = "1000", .pattern = "constant"},
                          {.size = "70001x5x6", .pattern = "special"},
                          {.size = "5x6x70001", .pattern = "wide"},
                          {.size = "1x4099x4111", .pattern = "signed"},
                          {.size = "4111x4099x1", .pattern = "signed"},
                          {.size = "4099x3x4111", .pattern = "few"}}};
}

}  // namespace

Algorithm Matmul::contract() {
  return define<Matmul>(
      {.summary = "The product of two matrices",
       .equality = "within-bound",
       .size_help = "MxKxN for an M x K times a K x N matrix, or N for two squares",
       .inputs = {input("a", &Input::a, {.form = Form::grid}), input("b", &Input::b, {.form = Form::grid})},
       .outputs = {output("product", &Output::product)},
       .presets = {.quick = {.size = "48x64x40"},
                   .full = {.size = "2048"},
                   .headline = Case{.size = "4096"},
                   .headline_variants = {"cuda/tuned", "cuda/tensor", "peer/cublas"}},
       .tests = test_plan()},
      {.shapes = shapes,
       .validate = validate,
       .reference = reference,
       .work = work,
       .size_text = size_text,
       .rule = [](const Input&) { return Rule::within_bound; },
       .judge = judge,
       .check_part = check_some_rows,
       .exact_case = exact_case});
}

void add_matmul(Registry& registry) { registry.add(Matmul::contract()); }

}  // namespace gpuduel
