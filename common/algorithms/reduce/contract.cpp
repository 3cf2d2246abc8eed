#include <gpuduel/algorithms/reduce.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>

#include <gpuduel/contract.hpp>
#include <gpuduel/reference.hpp>
#include <gpuduel/registry.hpp>

#include "numerics/exact_terms.hpp"
#include "numerics/rounding.hpp"

namespace gpuduel {
namespace {

using Input = Reduce::Input;
using Output = Reduce::Output;
using Op = Reduce::Op;

/// (x0 + x1) + (x2 + x3)..., over a power of two of leaves, padded with the identity.
template <class T, class Combine>
float tree(const Array<T>& values, Index first, Index leaves, float identity, Combine combine) {
  if (first >= values.size()) return identity;
  if (leaves == 1) return static_cast<float>(values[first]);
  return combine(tree(values, first, leaves / 2, identity, combine),
                 tree(values, first + leaves / 2, leaves / 2, identity, combine));
}

template <class T, class Combine>
float tree(const Array<T>& values, float identity, Combine combine) {
  // Two leaves at least, so that a lone subnormal is flushed like any other.
  const auto leaves = static_cast<Index>(std::bit_ceil(std::max<std::uint64_t>(values.size(), 2)));
  const volatile float not_folded_away = identity;
  return tree(values, 0, leaves, not_folded_away, combine);
}

template <class T>
Index position_of_extreme(const Array<T>& values, bool largest) {
  const auto rank = [largest](T value) {
    if (std::isnan(value)) return std::numeric_limits<Index>::min();
    return largest ? -sort_rank(value) : sort_rank(value);
  };
  return std::ranges::min_element(values, {}, rank) - values.begin();
}

template <class T>
Scalar reduce(const Array<T>& values, Op op) {
  switch (op) {
    case Op::min: return values[position_of_extreme(values, false)];
    case Op::max: return values[position_of_extreme(values, true)];
    case Op::argmin: return position_of_extreme(values, false);
    case Op::argmax: return position_of_extreme(values, true);
    case Op::product: return tree(values, 1, std::multiplies{});
    case Op::sum: break;
  }
  if constexpr (std::is_same_v<T, float>) {
    return tree(values, 0, std::plus{});
  } else {
    using Wide = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
    return std::accumulate(values.begin(), values.end(), Wide{0});
  }
}

Output reference(const Input& input) {
  return {with_32_bit_type(input.values.type(),
                           [&]<class T>(T) { return reduce(input.values.as<T>(), input.op); })};
}

struct Bounded {
  double value;
  double bound;
};

/// Holds for any order in which no term passes through more than `depth` additions. A tree needs 32; the
/// rest allows a library's threads to add up a share each, one term after another.
Bounded bounded_sum(const Array<float>& values) {
  const Index depth = 64 + values.size() / (Index{1} << 18);
  long double sum = 0;
  double sizes = 0;
  for (const float value : values) {
    sum += value;
    if (std::isfinite(value)) sizes += std::abs(value);
  }
  const auto exact = static_cast<double>(sum);
  return {exact, std::isnan(exact) ? 0 : sum_error_bound(sizes, depth, values.size())};
}

/// Every factor and every multiplication adds one rounding. A partial product that is flushed to zero was
/// below the smallest normal, and the factors above 1 could have raised it by `growth` at most.
template <class T>
Bounded bounded_product(const Array<T>& values) {
  long double product = 1;
  double growth = 1;
  for (const T value : values) {
    if (std::isnan(value)) return {static_cast<double>(value), 0};
    product *= value;
    growth *= std::max(1.0, std::abs(static_cast<double>(value)));
  }
  const double relative = std::expm1(2 * static_cast<double>(values.size()) * unit_roundoff);
  const auto exact = static_cast<double>(product);
  if (growth * (1 + relative) > std::numeric_limits<float>::max()) return {exact, no_bound};
  return {exact, relative * std::abs(exact) + smallest_normal * growth * (1 + relative)};
}

bool depends_on_order(const Input& input) {
  return input.op == Op::product || (input.op == Op::sum && input.values.type() == ElementType::f32);
}

/// For variants that add or multiply floats in another order.
Judge<Reduce> judge(const Input& input) {
  if (!depends_on_order(input)) return {};
  const ElementType type = input.values.type();
  const Bounded expected =
      input.op == Op::sum
          ? bounded_sum(input.values.as<float>())
          : with_32_bit_type(type, [&]<class T>(T) { return bounded_product(input.values.as<T>()); });
  return [expected](const Output& output) {
    return compare_within("value", Array<double>({}, {expected.value}), {&expected.bound, 1},
                          AnyArray::from_scalar(output.value));
  };
}

/// Case 0 has powers of two, up to 2^100 in all, with random signs. Case 1 has one wide value, and otherwise
/// -1, so that any one lost factor shows. Unsigned factors are the sizes of these.
template <class T>
Array<T> exact_factors(const Shape& shape, int number) {
  const Index count = element_count(shape);
  const std::vector<float> terms = number == 0 ? small_terms(count, 100, 1) : wide_terms(count, 1, 1);
  std::vector<T> factors(count);
  for (Index i = 0; i < count; ++i) {
    float factor = terms[i] == 0 ? -1 : terms[i];
    if (number == 0) factor = random_sign(2, i) * static_cast<float>(1 << static_cast<int>(terms[i]));
    factors[i] = static_cast<T>(std::is_signed_v<T> ? factor : std::abs(factor));
  }
  return {shape, std::move(factors)};
}

std::optional<ExactCase<Input, Output>> exact_case(const Input& shapes, int number) {
  if (!depends_on_order(shapes) || number >= exact_case_count) return {};
  const Shape& shape = shapes.values.shape();
  Input input = shapes;
  input.values = with_32_bit_type(shapes.values.type(), [&]<class T>(T) -> AnyArray {
    if (shapes.op == Op::sum) return exact_terms(shape, number);
    return exact_factors<T>(shape, number);
  });
  return {{exact_case_names.at(number), input, reference(input)}};
}

void validate(const Input& input) {
  if (input.values.size() == 0 && input.op != Op::sum && input.op != Op::product) {
    throw InputError("there are no values, so none is the least or the greatest");
  }
}

Work work(const Input& input) {
  const auto count = static_cast<double>(input.values.size());
  return {.bytes_read = 4 * count, .bytes_written = 4, .operations = count};
}

TestPlan test_plan() {
  using enum ElementType;
  return {
      .sizes = edge_lengths(),
      .options = {{{"op", "sum"}},
                  {{"op", "product"}},
                  {{"op", "min"}},
                  {{"op", "max"}},
                  {{"op", "argmin"}},
                  {{"op", "argmax"}}},
      .cases = {{.size = "0"},
                {.size = "0", .type = i32},
                {.size = "0", .options = {{"op", "product"}}},
                {.size = "70001", .pattern = "signed"},
                {.size = "70001", .pattern = "wide"},
                {.size = "70001", .pattern = "near-one", .options = {{"op", "product"}}},
                {.size = "3", .type = u32, .options = {{"op", "product"}}},
                {.size = "3", .type = i32, .options = {{"op", "product"}}}},
      .large_cases = {{.size = "16777259", .pattern = "signed"},
                      {.size = "16777259", .type = u32},
                      {.size = "16777259", .pattern = "sorted", .type = i32, .options = {{"op", "argmax"}}}}};
}

}  // namespace

Algorithm Reduce::contract() {
  return define<Reduce>(
      {.summary = "The sum, product, least or greatest of many values",
       .inputs = {input("values", &Input::values)},
       .options = {choice("op", &Input::op, {"sum", "product", "min", "max", "argmin", "argmax"},
                          "What to compute")},
       .outputs = {output("value", &Output::value)},
       .presets = {.quick = {.size = "2^16"},
                   .full = {.size = "2^26"},
                   .headline = Case{.size = "2^28"},
                   .headline_variants = {"cuda/tuned", "peer/cub"}},
       .tests = test_plan()},
      {.shapes = one_list,
       .validate = validate,
       .reference = reference,
       .work = work,
       .judge = judge,
       .exact_case = exact_case});
}

void add_reduce(Registry& registry) { registry.add(Reduce::contract()); }

}  // namespace gpuduel
