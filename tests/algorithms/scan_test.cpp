#include <gpuduel/algorithms/scan.hpp>
#include <gpuduel/check.hpp>
#include <gpuduel/testing.hpp>

#include <bit>
#include <limits>
#include <numeric>

#include "support/planted_errors.hpp"
#include "support/planted_variant.hpp"

namespace gpuduel {
namespace {

using Op = Scan::Op;
using Subject = testing::Subject<Scan>;

std::string text_of(const Subject& variant, const Scan::Input& input) {
  const AnyArray values = variant.run(input).values;
  std::string text;
  for (Index i = 0; i < values.size(); ++i) text += (i == 0 ? "" : " ") + to_text(values.at(i));
  return text;
}

GPUDUEL_VARIANT_TEST(Scan, "running sums of eight small numbers", "") {
  const Array<float> floats{5, 2, -3, 1, 1, 8, 2, 6};
  const Array<std::int32_t> integers{5, 2, -3, 1, 1, 8, 2, 6};
  for (const AnyArray& values : std::vector<AnyArray>{floats, integers}) {
    CHECK(text_of(variant, {.values = values}) == "5 7 4 5 6 14 16 22");
    CHECK(text_of(variant, {.values = values, .exclusive = true}) == "0 5 7 4 5 6 14 16");
  }
  CHECK(text_of(variant, {.values = Array<float>{}}).empty());
}

GPUDUEL_VARIANT_TEST(Scan, "float sums add their blocks largest first", "") {
  if (variant.info.backend != "cpu" && variant.info.name != "tuned")
    testing::skip("it has an order of its own");
  const Array<float> values{0x1p24F, 1, 1, 1, 1, 1, 1, 1};
  const auto above_first = [&](bool exclusive) {
    std::vector<float> sums =
        variant.run({.values = values, .exclusive = exclusive}).values.as<float>().to_vector();
    for (float& sum : sums) sum -= values[0];
    return sums;
  };
  CHECK(above_first(false) == std::vector<float>{0, 0, 0, 2, 4, 4, 4, 6});
  CHECK(above_first(true) == std::vector<float>{-0x1p24F, 0, 0, 0, 2, 4, 4, 4});
  if (variant.info.name == "tuned") CHECK(variant.info.rule == Rule::identical);
}

GPUDUEL_VARIANT_TEST(Scan, "integer sums wrap", "") {
  CHECK(text_of(variant, {.values = Array<std::int32_t>{2147483647, 1, -1}}) ==
        "2147483647 -2147483648 2147483647");
  CHECK(text_of(variant, {.values = Array<std::uint32_t>{4294967295U, 3}}) == "4294967295 2");
}

GPUDUEL_VARIANT_TEST(Scan, "an infinity does not reach back into its own exclusive sum", "") {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  CHECK(text_of(variant, {.values = Array<float>{1, infinity, -infinity, 1}, .exclusive = true}) ==
        "0 1 inf nan");
}

GPUDUEL_VARIANT_TEST(Scan, "minima and maxima follow NumPy, and start from the far end of the type", "") {
  if (variant.info.backend == "peer") testing::skip("the CUB peer only sums");
  const auto tiny = std::bit_cast<float>(1U);
  const Array<float> floats{0, tiny, -tiny, -std::numeric_limits<float>::quiet_NaN(), 3};
  CHECK(text_of(variant, {floats, Op::min}) == "0 0 -1e-45 nan nan");
  CHECK(text_of(variant, {floats, Op::min, true}) == "inf 0 0 -1e-45 nan");
  CHECK(text_of(variant, {floats, Op::max, true}) == "-inf 0 1e-45 1e-45 nan");
  CHECK(text_of(variant, {Array<std::int32_t>{-5, 7, 0}, Op::min, true}) == "2147483647 -5 -5");
  CHECK(text_of(variant, {Array<std::int32_t>{-5, 7, 0}, Op::max, true}) == "-2147483648 -5 7");
  CHECK(text_of(variant, {Array<std::uint32_t>{5, 3, 9}, Op::min, true}) == "4294967295 5 3");
  CHECK(text_of(variant, {Array<std::uint32_t>{5, 3, 9}, Op::max, true}) == "0 5 5");
}

GPUDUEL_VARIANT_TEST(Scan, "a float count goes on past 2^24, where a serial loop sticks", "[large]") {
  constexpr Index count = 20'000'000;
  const AnyArray sums = variant.run({.values = Array<float>(std::vector(count, 1.0F))}).values;
  CHECK(to_double(sums.at(count - 1)) == testing::Approx(count).epsilon(1e-6));
}

// The look-back's tree has its third level from 2^23 values on, and its fourth from 2^28.
GPUDUEL_TEST("scan: the single pass keeps the order on every level of its tree",
             "[scan][cuda][large][huge]") {
  const auto input = std::any_cast<Scan::Input>(Scan::contract().make_input({.size = "268451843"}));
  CHECK(check<Scan>(input, testing::backend("cuda").run<Scan>(input), Rule::identical).describe() ==
        "identical");
}

GPUDUEL_VARIANT_TEST(Scan, "real files end in their published sums", "[data]") {
  const auto last_sum = [&](const std::string& name, const std::vector<std::string>& columns) {
    const AnyArray values = read_array(testing::data_file(name), {.form = Form::list, .columns = columns});
    return to_double(variant.run({.values = values}).values.at(values.size() - 1));
  };
  CHECK(last_sum("camera.png", {}) == 33832495);
  CHECK(last_sum("sunspots.csv", {"SUNACTIVITY"}) == testing::Approx(15373.4).epsilon(1e-6));
}

TEST_CASE("scan: the bound catches wrong sums", "[scan]") {
  const char* const pattern = GENERATE("uniform", "signed");
  const auto input =
      std::any_cast<Scan::Input>(Scan::contract().make_input({.size = "4099", .pattern = pattern}));
  const auto sums_of = [](std::vector<float> terms) {
    std::inclusive_scan(terms.begin(), terms.end(), terms.begin(), std::plus{}, 0.0);
    return terms;
  };
  check_that_wrong_sums_fail(
      input.values.as<float>().to_vector(), sums_of,
      [&](const std::vector<float>& sums) { return check<Scan>(input, {Array<float>(sums)}).ok(); });
}

TEST_CASE("scan: another order passes the contract, but not as a variant that declares identical", "[scan]") {
  const auto rounded_once = [](const Scan::Input& input) {
    std::vector<float> sums = input.values.as<float>().to_vector();
    std::inclusive_scan(sums.begin(), sums.end(), sums.begin(), std::plus{}, 0.0);
    return Scan::Output{Array<float>(std::move(sums))};
  };
  const auto compare = [&](std::optional<Rule> declared) {
    return testing::compare_planted<Scan>(Scan::contract(), "--size 2^16", rounded_once, declared);
  };
  CHECK(compare({}).code == 0);
  CHECK(compare(Rule::identical).code == 1);
  CHECK_THAT(compare(Rule::identical).out, testing::contains("DIFFERS"));
}

TEST_CASE("scan: a guessed integer type may not wrap", "[scan]") {
  const auto validate = Scan::contract().validate_guessed_type;
  const Array<std::int32_t> rising{2147483647, 1};
  CHECK_THROWS_WITH(validate(Scan::Input{.values = rising}), testing::contains("--type f32"));
  CHECK_THROWS_AS(validate(Scan::Input{.values = Array<std::int32_t>{-2147483647, -2, 5}}), InputError);
  CHECK_THROWS_AS(validate(Scan::Input{.values = Array<std::uint32_t>{4294967295U, 1}}), InputError);
  CHECK_NOTHROW(validate(Scan::Input{.values = rising, .exclusive = true}));
  CHECK_NOTHROW(validate(Scan::Input{.values = rising, .op = Op::max}));
  CHECK_NOTHROW(validate(Scan::Input{.values = Array<float>{3e9F, 3e9F}}));
}

}  // namespace
}  // namespace gpuduel
