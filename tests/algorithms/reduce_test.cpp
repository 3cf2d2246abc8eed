#include <gpuduel/algorithms/reduce.hpp>
#include <gpuduel/check.hpp>
#include <gpuduel/testing.hpp>

#include <bit>
#include <cmath>
#include <limits>

#include "support/half_precision.hpp"

namespace gpuduel {
namespace {

using Op = Reduce::Op;
using Subject = testing::Subject<Reduce>;
using testing::Approx;

constexpr float nan = std::numeric_limits<float>::quiet_NaN();

std::string text_of(const Subject& variant, const AnyArray& values, Op op = Op::sum) {
  return to_text(variant.run({.values = values, .op = op}).value);
}

GPUDUEL_VARIANT_TEST(Reduce, "eight small numbers", "") {
  const Array<float> floats{5, 2, -3, 1, 1, 8, 2, 6};
  const Array<std::int32_t> integers{5, 2, -3, 1, 1, 8, 2, 6};
  for (const AnyArray& values : std::vector<AnyArray>{floats, integers}) {
    CHECK(text_of(variant, values, Op::sum) == "22");
    CHECK(text_of(variant, values, Op::product) == "-2880");
    CHECK(text_of(variant, values, Op::min) == "-3");
    CHECK(text_of(variant, values, Op::max) == "8");
    CHECK(text_of(variant, values, Op::argmin) == "2");
    CHECK(text_of(variant, values, Op::argmax) == "5");
  }
  CHECK(text_of(variant, Array<std::uint32_t>{4294967295U, 4294967295U, 3}) == "8589934593");
  CHECK(text_of(variant, Array<std::int32_t>{-2147483647, -2147483647, 1}) == "-4294967293");
  CHECK(text_of(variant, Array<float>{}) == "0");
}

GPUDUEL_VARIANT_TEST(Reduce, "a million tenths do not drift", "") {
  const Reduce::Input input{.values = Array<float>(std::vector(1'000'000, 0.1F))};
  const Reduce::Output output = variant.run(input);
  CHECK(check<Reduce>(input, output, variant.info.rule).ok());
  if (!variant.info.rule) CHECK(std::get<float>(output.value) == 100'000);
}

GPUDUEL_VARIANT_TEST(Reduce, "padding never beats a negative maximum", "") {
  const Device::Scope one_visit(variant.backend.device());
  for (int count = 1; count <= 130; ++count) {
    Run run = variant.prepare({.values = Array<float>(std::vector(count, 0.0F)), .op = Op::max});
    int right = 0;
    for (int position = 0; position < count; ++position) {
      std::vector values(count, -5.0F);
      values[position] = -1;
      run.upload(Reduce::Input{.values = Array<float>(values), .op = Op::max});
      run.compute();
      right += std::get<float>(run.download<Reduce>().value) == -1 ? 1 : 0;
    }
    REQUIRE(right == count);
  }
}

GPUDUEL_VARIANT_TEST(Reduce, "order is that of NumPy", "") {
  const auto tiny = std::bit_cast<float>(1U);
  for (const Op op : {Op::argmin, Op::argmax}) {
    CHECK(text_of(variant, Array<float>{1, -nan, 3, nan}, op) == "1");
    CHECK(text_of(variant, Array<float>{0.0F, -0.0F, 0.0F}, op) == "0");
    CHECK(text_of(variant, Array<float>{-0.0F, 0.0F, -0.0F}, op) == "0");
  }
  CHECK(text_of(variant, Array<float>{1, nan, 3}, Op::min) == "nan");
  CHECK(text_of(variant, Array<float>{0, tiny, -tiny}, Op::argmin) == "2");
  CHECK(text_of(variant, Array<float>{0, tiny, -tiny}, Op::max) == "1e-45");
}

GPUDUEL_VARIANT_TEST(Reduce, "products at the edge of the normal floats", "") {
  // Just below the smallest normal: the first would round up to it only as a subnormal, the second anyway.
  for (const Array<float>& factors :
       {Array<float>{0x1p-126F, 0x1.fffffep-1F}, Array<float>{0x1.000002p-126F, 0x1.fffffcp-1F}}) {
    const Reduce::Input input{.values = factors, .op = Op::product};
    const Verdict verdict = check<Reduce>(input, variant.run(input), variant.info.rule);
    INFO(verdict.describe());
    CHECK(verdict.ok());
  }
}

GPUDUEL_VARIANT_TEST(Reduce, "an index past 2^24 is exact", "[large]") {
  std::vector<float> values(16'777'219);
  values[16'777'217] = 1;
  const Array<float> one_among_zeros(std::move(values));
  CHECK(text_of(variant, one_among_zeros, Op::argmax) == "16777217");
}

GPUDUEL_VARIANT_TEST(Reduce, "real files give their published sums", "[data]") {
  const std::string folder = testing::data_file("");
  const auto file = [&](const std::string& name, ReadOptions options = {}) {
    options.form = Form::list;
    return read_array(folder + name, options);
  };
  const auto sum = [&](const AnyArray& values) { return to_double(variant.run({.values = values}).value); };
  CHECK(sum(file("camera.png")) == 33832495);
  CHECK(sum(file("basi0g08.png")) == 130056);
  CHECK(sum(file("basn0g16.png")) == 37857070);
  CHECK(sum(file("chessboard_GRAY_U8.npy")) == 5100000);
  CHECK(sum(file("lab_array_a_2.npy")) == Approx(57.30364).epsilon(1e-6));
  CHECK(sum(file("co2.csv", {.columns = {"co2"}, .skip_missing = true})) == Approx(756816.5).epsilon(1e-6));

  const AnyArray sunspots = file("sunspots.csv", {.columns = {"SUNACTIVITY"}});
  CHECK(sum(sunspots) == Approx(15373.4).epsilon(1e-6));
  CHECK(text_of(variant, sunspots, Op::argmax) == "257");
  CHECK(text_of(variant, sunspots, Op::argmin) == "11");
}

TEST_CASE("reduce: the bound on a reordered sum catches wrong sums", "[reduce]") {
  const char* const pattern = GENERATE("uniform", "signed");
  const auto input =
      std::any_cast<Reduce::Input>(Reduce::contract().make_input({.size = "257", .pattern = pattern}));
  const auto passes = [&](double sum) {
    return check<Reduce>(input, {static_cast<float>(sum)}, Rule::within_bound).ok();
  };

  const Array<float> values = input.values.as<float>();
  double exact = 0;
  float in_half_precision = 0;
  for (const float value : values) {
    exact += value;
    in_half_precision = to_half_precision(in_half_precision + to_half_precision(value));
  }
  CHECK(passes(exact));
  CHECK_FALSE(passes(0));
  CHECK_FALSE(passes(nan));
  CHECK_FALSE(passes(exact - values[0]));                  // Shifted by one.
  CHECK_FALSE(passes(exact - values[values.size() - 1]));  // A dropped term.
  CHECK_FALSE(passes(in_half_precision));
}

TEST_CASE("reduce: only float sums and products may be reordered", "[reduce]") {
  const Reduce::Input floats{.values = Array<float>{1, 2}, .op = Op::max};
  CHECK_FALSE(check<Reduce>(floats, {2.0000002F}, Rule::within_bound).ok());
  CHECK_FALSE(check<Reduce>({.values = floats.values}, {3.0000002F}).ok());
  CHECK(check<Reduce>({.values = floats.values}, {3.0000002F}, Rule::within_bound).ok());
  CHECK_FALSE(
      check<Reduce>({.values = floats.values, .op = Op::product}, {2.00001F}, Rule::within_bound).ok());
}

TEST_CASE("reduce: the least of nothing is an error", "[reduce]") {
  CHECK_THROWS_AS(Reduce::contract().require_valid(Reduce::Input{.op = Op::min}), InputError);
  CHECK_THROWS_AS(Reduce::contract().require_valid(Reduce::Input{.values = Array<double>{1}}), InputError);
}

}  // namespace
}  // namespace gpuduel
