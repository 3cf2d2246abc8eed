// Errors that the bounds admit at the sizes that people use, and right methods that must still pass.
#include <gpuduel/algorithms/matmul.hpp>
#include <gpuduel/algorithms/reduce.hpp>
#include <gpuduel/algorithms/scan.hpp>
#include <gpuduel/algorithms/summed_area.hpp>
#include <gpuduel/conformance.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "numerics/exact_terms.hpp"
#include "support/half_precision.hpp"
#include "support/planted_variant.hpp"

namespace gpuduel {
namespace {

using testing::command;
using testing::contains;
using Floats = std::vector<float>;

template <class A>
using Method = typename testing::PlantedJob<A>::Function;

template <class A>
typename A::Output reference(const typename A::Input& input) {
  return std::any_cast<typename A::Output>(A::contract().run_reference(input));
}

template <class Change>
Array<float> changed(const AnyArray& array, const Change& change) {
  Floats values = array.as<float>().to_vector();
  change(values);
  return {array.shape(), std::move(values)};
}

Array<float> in_half_precision(const AnyArray& array) {
  return changed(array,
                 [](Floats& values) { std::ranges::transform(values, values.begin(), to_half_precision); });
}

template <class A>
testing::Outcome compare(const std::string& options, const Method<A>& method) {
  return testing::compare_planted<A>(A::contract(), options, method, Rule::within_bound);
}

/// Exact cases run only after the bound has passed a variant, so their name shows that the bound missed it.
template <class A>
void check_caught(const std::string& options, const std::string& exact_case, const Method<A>& method) {
  INFO(A::name << " " << options);
  const testing::Outcome outcome = compare<A>(options, method);
  CHECK(outcome.code == 1);
  CHECK_THAT(outcome.out, contains(exact_case));
}

TEST_CASE("compare catches matrix products that the bound admits", "[exact-cases]") {
  check_caught<Matmul>("--size 40x1024x40", "13 to 20 bits", [](const Matmul::Input& input) {
    return reference<Matmul>({in_half_precision(input.a), in_half_precision(input.b)});
  });
  check_caught<Matmul>("--size 1x1024x1", "13 to 20 bits", [](const Matmul::Input& input) {
    return reference<Matmul>({in_half_precision(input.a), input.b});
  });
  check_caught<Matmul>("--size 1x1024x1", "13 to 20 bits", [](const Matmul::Input& input) {
    return reference<Matmul>({input.a, in_half_precision(input.b)});
  });
  check_caught<Matmul>("--size 4x16384x4", "small whole numbers", [](const Matmul::Input& input) {
    return reference<Matmul>({changed(input.a, [](Floats& a) { a[1234] = 0; }), input.b});
  });

  const testing::Outcome zeros =
      compare<Matmul>("--size 4x262144x4 --pattern signed",
                      [](const Matmul::Input&) { return Matmul::Output{{{4, 4}, Floats(16)}}; });
  CHECK(zeros.code == 1);
  CHECK_THAT(zeros.out, contains("small whole numbers") && contains("16 of 16 values differ"));
}

TEST_CASE("compare catches sums and products that the bound admits", "[exact-cases]") {
  check_caught<Scan>("--size 2^20", "exact in any order, values[524288]", [](const Scan::Input& input) {
    return Scan::Output{changed(reference<Scan>(input).values, [](Floats& sums) {
      std::shift_right(sums.begin() + std::ssize(sums) / 2 - 1, sums.end(), 1);
    })};
  });
  check_caught<SummedArea>("--size 512", "small whole numbers", [](const SummedArea::Input& input) {
    return reference<SummedArea>({changed(input.grid, [](Floats& cells) { cells.back() = 0; })});
  });
  check_caught<Reduce>("--size 2^20", "small whole numbers", [](const Reduce::Input& input) {
    return reference<Reduce>({changed(input.values, [](Floats& terms) { terms[12345] = 0; })});
  });
  check_caught<Reduce>("--size 2^16", "13 to 20 bits", [](const Reduce::Input& input) {
    return reference<Reduce>({in_half_precision(input.values)});
  });
  // The product of these underflows, so the bound admits any tiny result.
  check_caught<Reduce>("--size 2^16 --op product", "exact in any order", [](const Reduce::Input& input) {
    return reference<Reduce>({changed(input.values, [](Floats& factors) { factors[12345] = 1; }), input.op});
  });
}

TEST_CASE("the conformance suite runs the exact cases, and its replay command fails alike", "[exact-cases]") {
  const Registry registry = testing::registry_with_planted<Matmul>(
      Matmul::contract(),
      [](const Matmul::Input& input) { return reference<Matmul>({in_half_precision(input.a), input.b}); });
  const testing::Conformance result =
      testing::check_conformance(registry, registry.open("cuda-sim"),
                                 registry.variant("matmul", "cuda-sim/planted"), {{.size = "3x1031x2"}});
  REQUIRE(result.failures.size() == 1);
  const std::string& failure = result.failures.front();
  CHECK_THAT(failure, contains("13 to 20 bits"));

  const testing::Outcome replayed =
      command(failure.substr(failure.find("compare")) + " --budget 0", registry);
  CHECK(replayed.code == 1);
  CHECK_THAT(replayed.out, contains(failure.substr(0, failure.find('\n'))));
}

TEST_CASE("a right variant is told when its bound would also admit zeros", "[exact-cases]") {
  const testing::Outcome outcome = compare<Matmul>("--size 4x262144x4 --pattern signed", reference<Matmul>);
  CHECK(outcome.code == 0);
  CHECK_THAT(outcome.out, contains("the bound would also admit zeros"));
}

TEST_CASE("compare skips an output to which no bound applies, unless it is the reference's",
          "[exact-cases]") {
  const std::string overflowing = "--size 1000 --op product --type i32";
  const auto seven_if_it_overflows = [](const Reduce::Input& input) {
    const Reduce::Output output = reference<Reduce>(input);
    return std::isfinite(to_double(output.value)) ? output : Reduce::Output{7.0F};
  };
  CHECK_THAT(compare<Reduce>(overflowing, seven_if_it_overflows).out,
             contains("not checked: no bound applies") &&
                 contains("0 equal to the reference, 0 different or failed, 1 skipped"));
  CHECK_THAT(compare<Reduce>(overflowing, reference<Reduce>).out, contains("1 equal to the reference"));
  check_caught<Reduce>(overflowing, "small whole numbers",
                       [](const Reduce::Input&) { return Reduce::Output{7.0F}; });
}

/// One after another in floats, from the lowest value up or from the highest down. No order has larger
/// partial results.
template <class Combine>
float in_order_of_value(const AnyArray& array, bool rising, float identity, Combine combine) {
  Floats values;
  for (Index i = 0; i < array.size(); ++i) values.push_back(static_cast<float>(to_double(array.at(i))));
  std::ranges::sort(values);
  if (!rising) std::ranges::reverse(values);
  return std::accumulate(values.begin(), values.end(), identity, combine);
}

TEST_CASE("the exact cases of reduce hold in the worst orders, for every type", "[exact-cases]") {
  using enum ElementType;
  const Algorithm reduce = Reduce::contract();
  const bool rising = GENERATE(false, true);
  const int number = GENERATE(0, 1);
  for (const auto& [op, type] :
       {std::pair{"sum", f32}, {"product", f32}, {"product", i32}, {"product", u32}}) {
    for (const char* const size : {"0", "1", "2", "13", "101", "4099"}) {
      INFO(op << " of " << size << " " << name_of(type));
      const auto exact = reduce.exact_case(
          reduce.make_shapes({.size = size, .type = type, .options = {{"op", op}}}), number);
      const auto input = std::any_cast<Reduce::Input>(exact.value().input);
      const float result = input.op == Reduce::Op::sum
                               ? in_order_of_value(input.values, rising, 0, std::plus{})
                               : in_order_of_value(input.values, rising, 1, std::multiplies{});
      CHECK(std::isfinite(result));
      CHECK(std::any_cast<Reduce::Output>(exact->output).value == Scalar(result));
    }
  }
}

TEST_CASE("the terms of an exact case are whole, and too small for any sum to round", "[exact-cases]") {
  const int number = GENERATE(0, 1);
  for (const Index count : {Index{1}, Index{33}, Index{1} << 20, exact_total + 3}) {
    const Array<float> terms = exact_terms({count}, number);
    double sizes = 0;
    for (const float term : terms.values()) sizes += term == std::trunc(term) ? std::abs(term) : HUGE_VAL;
    CHECK(sizes <= exact_total);
    CHECK(terms[0] != 0);
    CHECK(terms[count - 1] != 0);
  }

  const Algorithm matmul = Matmul::contract();
  for (const char* const size : {"2x1x2", "33x64x32", "2x262144x2", "1x2097157x1"}) {
    INFO(size);
    const auto input = std::any_cast<Matmul::Input>(
        matmul.exact_case(matmul.make_shapes({.size = size}), number).value().input);
    const auto sizes_of = [](const Array<float>& matrix) {
      return changed(matrix, [](Floats& values) {
        for (float& value : values) value = std::abs(value);
      });
    };
    CHECK(std::ranges::max(reference<Matmul>({sizes_of(input.a), sizes_of(input.b)}).product) <= exact_total);
  }
}

}  // namespace
}  // namespace gpuduel
