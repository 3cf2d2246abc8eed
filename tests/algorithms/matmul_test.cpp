#include <gpuduel/algorithms/matmul.hpp>
#include <gpuduel/check.hpp>
#include <gpuduel/testing.hpp>

#include <algorithm>
#include <limits>

#include "support/half_precision.hpp"

namespace gpuduel {
namespace {

using Floats = std::vector<float>;
using Subject = testing::Subject<Matmul>;

Matmul::Input generated(const std::string& size, const std::string& pattern) {
  return std::any_cast<Matmul::Input>(Matmul::contract().make_input({.size = size, .pattern = pattern}));
}

Array<float> reference_product(const Matmul::Input& input) {
  return std::any_cast<Matmul::Output>(Matmul::contract().run_reference(input)).product;
}

/// Sums of small whole numbers are exact in any order, so one wrong term shows however many there are.
void check_exact(const Subject& variant, const std::string& size) {
  const Matmul::Input input = generated(size, "few");
  const Verdict verdict = compare_identical("product", reference_product(input), variant.run(input).product);
  INFO(size << ": " << verdict.describe());
  CHECK(verdict.ok());
}

GPUDUEL_VARIANT_TEST(Matmul, "3 x 2 times 2 x 3", "") {
  const Array<float> product =
      variant.run({.a = {{3, 2}, {1, 2, -1, 5, 7, -9}}, .b = {{2, 3}, {8, 8, 7, 3, 5, 2}}}).product;
  CHECK(product.shape() == Shape{3, 3});
  CHECK(product.to_vector() == Floats{14, 18, 11, 7, 17, 3, 29, 11, 31});
}

GPUDUEL_VARIANT_TEST(Matmul, "70,001 ones by 70,001 ones", "") {
  const Floats ones(70'001, 1);
  CHECK(variant.run({.a = {{1, 70'001}, ones}, .b = {{70'001, 1}, ones}}).product.to_vector() ==
        Floats{70'001});
}

GPUDUEL_VARIANT_TEST(Matmul, "whole numbers come out exactly", "") {
  check_exact(variant, "9x33003x5");
  check_exact(variant, "9x4101x8");
  // The simulator would take too long over a block for each of these entries.
  if (variant.info.name == "block-per-entry") return;
  check_exact(variant, "33001x4x5");
  check_exact(variant, "4x5x33001");
  check_exact(variant, "255x43x509");
}

Array<float> filled(const Shape& shape, float value) { return {shape, Floats(element_count(shape), value)}; }

// At large k the bound admits rounded factors. These sums are exact only if all 14 bits are kept.
GPUDUEL_VARIANT_TEST(Matmul, "factors keep more bits than half precision has", "[large]") {
  constexpr Index side = 2048;
  constexpr Index k = 256;
  for (const auto& [a, b] : {std::pair{8193.0F, 1.0F}, {1.0F, 8193.0F}}) {
    const Array<float> product = variant.run({.a = filled({side, k}, a), .b = filled({k, side}, b)}).product;
    CHECK(std::count(product.begin(), product.end(), 8193.0F * k) == side * side);
  }
}

// A factor that is split into a high and a low part may lose the one below the floats, or the other above.
GPUDUEL_VARIANT_TEST(Matmul, "factors at the ends of the range meet the bound", "") {
  constexpr float largest = std::numeric_limits<float>::max();
  constexpr float infinity = std::numeric_limits<float>::infinity();
  for (const auto& [a, b] : {std::pair{0x1.001p-120F, 0x1p50F},
                             {0x1p-50F, largest},
                             {infinity, 1.0F},
                             {0x1.001ffep-100F, 0x1.001ffep62F},
                             {0x1.001ffep-63F, 0x1.001ffep-63F}}) {
    const Matmul::Input input{.a = filled({9, 257}, a), .b = filled({257, 9}, b)};
    const Verdict verdict = check<Matmul>(input, variant.run(input));
    INFO(a << " x " << b << ": " << verdict.describe());
    CHECK(verdict.ok());
  }
}

GPUDUEL_VARIANT_TEST(Matmul, "large matrices of whole numbers come out exactly", "[large]") {
  check_exact(variant, "2045x1029x2043");
  check_exact(variant, "67x100003x61");
  check_exact(variant, "3x1200007x2");
}

template <class Change>
Array<float> changed(const Array<float>& matrix, Change change) {
  Floats values = matrix.to_vector();
  change(values);
  return {matrix.shape(), std::move(values)};
}

// Halves cannot hold these small values beside the ones: a's loses its last bit, and b's is lost altogether.
// `cuda/tensor` adds a few such values afterwards, and turns to TF32 for many.
GPUDUEL_VARIANT_TEST(Matmul, "values far below the largest keep all their bits", "[large]") {
  constexpr Index side = 2051;
  constexpr Index k = 515;
  constexpr Index term = 70;
  constexpr float small_of_a = 0x1.00001p-27F;
  constexpr float small_of_b = 0x1p-40F;
  for (const Index period : {700, 7}) {
    // Some rows of a and columns of b are zero but for a small value. The rest are ones.
    Floats a(side * k, 1);
    Floats b(k * side, 1);
    for (Index line = 3; line < side; line += period) {
      for (Index i = 0; i < k; ++i) a[line * k + i] = b[i * side + line] = 0;
      a[line * k + term] = small_of_a;
      b[term * side + line] = small_of_b;
    }
    Floats expected(side * side);
    for (Index row = 0; row < side; ++row) {
      for (Index column = 0; column < side; ++column) {
        const float one_term = a[row * k + term] * b[term * side + column];
        expected[row * side + column] = one_term == 1 ? float{k} : one_term;
      }
    }
    const Array<float> product = variant.run({.a = {{side, k}, a}, .b = {{k, side}, b}}).product;
    const Verdict verdict = compare_identical("product", Array<float>({side, side}, expected), product);
    INFO("every " << period << ": " << verdict.describe());
    CHECK(verdict.ok());
  }
}

TEST_CASE("matmul: the bound catches wrong products", "[matmul]") {
  const char* const pattern = GENERATE("uniform", "signed");
  const Matmul::Input input = generated("17x257x19", pattern);
  const Array<float> right = reference_product(input);
  const auto passes = [&](const Array<float>& product) { return check<Matmul>(input, {product}).ok(); };
  const auto drop_a_term = [](Floats& values) { values.back() = 0; };
  const auto halve = [](Floats& values) {
    std::ranges::transform(values, values.begin(), to_half_precision);
  };

  CHECK(passes(right));
  CHECK_FALSE(passes(changed(right, [](Floats& values) { std::ranges::fill(values, 0); })));
  CHECK_FALSE(
      passes(changed(right, [](Floats& values) { std::ranges::rotate(values, values.begin() + 1); })));
  CHECK_FALSE(
      passes(changed(right, [](Floats& values) { values[5] = std::numeric_limits<float>::quiet_NaN(); })));
  CHECK_FALSE(passes(reference_product({changed(input.a, drop_a_term), input.b})));
  CHECK_FALSE(passes(changed(right, halve)));
  CHECK_FALSE(passes(reference_product({changed(input.a, halve), changed(input.b, halve)})));
}

TEST_CASE("matmul: a subnormal factor may be flushed or kept", "[matmul]") {
  const Matmul::Input input{.a = {{1, 1}, {0x1p-130F}}, .b = {{1, 1}, {0x1p120F}}};
  const auto passes = [&](float entry) { return check<Matmul>(input, {{{1, 1}, {entry}}}).ok(); };
  CHECK(passes(0));
  CHECK(passes(0x1p-10F));
  CHECK_FALSE(passes(0x1p-8F));
}

TEST_CASE("matmul: the check of a part names the wrong row", "[matmul]") {
  const Matmul::Input input = generated("500x3x4", "signed");
  const Array<float> right = reference_product(input);
  const auto verdict_on = [&](const Array<float>& product) {
    return Matmul::contract().check_part(input, Matmul::Output{product});
  };
  CHECK(verdict_on(right).ok());
  CHECK_FALSE(verdict_on(input.a).ok());
  CHECK_THAT(verdict_on(changed(right, [](Floats& values) { values.back() += 1; })).describe(),
             testing::contains("product[499,3]"));
}

TEST_CASE("matmul: shapes that do not fit are refused", "[matmul]") {
  const Array<float> wide({1, 2}, {1, 2});
  CHECK_THROWS_WITH(Matmul::contract().require_valid(Matmul::Input{wide, wide}),
                    testing::contains("a has 2 columns"));
  for (const char* const size : {"3x4", "3x0x4", "65536x1x65536"})
    CHECK_THROWS_AS(generated(size, "few"), InputError);
}

}  // namespace
}  // namespace gpuduel
