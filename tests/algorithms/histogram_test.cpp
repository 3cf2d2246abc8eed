#include <gpuduel/algorithms/histogram.hpp>
#include <gpuduel/check.hpp>
#include <gpuduel/testing.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

#include "support/half_precision.hpp"

namespace gpuduel {
namespace {

using Counts = std::vector<std::uint32_t>;
using Subject = testing::Subject<Histogram>;
using testing::contains;

constexpr float nan = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

void skip_if_inexact(const Subject& variant) {
  if (variant.info.rule) testing::skip("the peer is not exact at the edges");
}

Counts counts_of(const Subject& variant, const AnyArray& values, int bins, std::vector<double> range = {}) {
  return variant.run({.values = values, .bins = bins, .range = std::move(range)}).counts.to_vector();
}

GPUDUEL_VARIANT_TEST(Histogram, "a bin holds its lower edge, and the last one both", "") {
  skip_if_inexact(variant);
  CHECK(counts_of(variant, Array<float>{-0.0F, 1, 1.5F, 2, 4, 4.5F, -1e-45F, nan, infinity}, 4, {0, 4}) ==
        Counts{1, 2, 1, 1});
  CHECK(counts_of(variant, Array<std::int32_t>{-3, -2, -1, 0, 1, 2, 3}, 3, {-2.5, 2}) == Counts{1, 2, 2});
  // Floats cannot tell these apart.
  CHECK(counts_of(variant, Array<std::uint32_t>{4294967295U, 4294967294U, 4294967292U}, 3) ==
        Counts{1, 0, 2});
}

GPUDUEL_VARIANT_TEST(Histogram, "the floats on both sides of every edge", "") {
  skip_if_inexact(variant);
  constexpr int bins = 1000;
  std::vector<float> values;
  for (int i = 0; i < bins; ++i) {
    const auto edge = static_cast<float>(-0.3 + i * (0.9 + 0.3) / bins);
    values.insert(values.end(), {edge, std::nextafter(edge, -infinity)});
  }
  values.insert(values.end(), {0.9F, std::nextafter(0.9F, infinity)});
  CHECK(counts_of(variant, Array<float>(values), bins, {-0.3, 0.9}) == Counts(bins, 2));
}

// cuda/tuned counts a long list in bands of bins, and a short one through a cache.
GPUDUEL_VARIANT_TEST(Histogram, "many bins keep both sides of every edge, and count past 2^16", "") {
  skip_if_inexact(variant);
  constexpr int bins = 30'011;
  std::vector<float> values{0.9F, std::nextafter(0.9F, infinity), nan, -nan, -infinity};
  for (int i = 0; i < bins; ++i) {
    const auto edge = static_cast<float>(-0.3 + i * (0.9 + 0.3) / bins);
    values.insert(values.end(), {edge, std::nextafter(edge, -infinity)});
  }
  Counts expected(bins, 2);
  for (const int repeats : {70'001, 120'000}) {
    values.insert(values.end(), repeats, 0.3F);
    expected[bins / 2] += repeats;
    CHECK(std::ranges::equal(counts_of(variant, Array<float>(values), bins, {-0.3, 0.9}), expected));
  }
}

GPUDUEL_VARIANT_TEST(Histogram, "one of many bins may hold every integer", "") {
  skip_if_inexact(variant);
  constexpr int bins = 60'001;
  std::vector<std::uint32_t> values(250'000, 7);
  values.insert(values.end(), {0, 4294967295U});
  Counts expected(bins);
  expected[bins / 2] = values.size();
  CHECK(std::ranges::equal(counts_of(variant, Array<std::uint32_t>(values), bins, {-1e15, 1e15}), expected));
}

GPUDUEL_VARIANT_TEST(Histogram, "the default range spans the finite values", "") {
  skip_if_inexact(variant);
  CHECK(counts_of(variant, Array<float>{-infinity, 1, 2, nan, 7, infinity}, 3) == Counts{2, 0, 1});
  CHECK(counts_of(variant, Array<float>{5, 5}, 4) == Counts{0, 0, 2, 0});
  CHECK(counts_of(variant, Array<std::int32_t>{-5, -5}, 3) == Counts{0, 2, 0});
  CHECK(counts_of(variant, Array<float>{1e-45F, 3e-45F, 4e-45F}, 2) == Counts{1, 2});
  CHECK(counts_of(variant, Array<float>{nan, infinity}, 2) == Counts{0, 0});
}

GPUDUEL_VARIANT_TEST(Histogram, "one bin counts past 2^24", "[large]") {
  const Histogram::Input input{
      .values = Array<float>(std::vector(16'777'219, 0.75F)), .bins = 2, .range = {0, 1}};
  CHECK(variant.run(input).counts.to_vector() == Counts{0, 16'777'219});
}

GPUDUEL_VARIANT_TEST(Histogram, "the grey levels of a photograph add up to its sum", "[data]") {
  skip_if_inexact(variant);
  const Counts counts =
      counts_of(variant, read_array(testing::data_file("camera.png"), {.form = Form::list}), 256, {0, 256});
  Index sum = 0;
  for (Index level = 0; level < 256; ++level) sum += level * counts[level];
  CHECK(sum == 33832495);
}

TEST_CASE("histogram: the bound for a peer catches wrong counts", "[histogram]") {
  const Algorithm histogram = Histogram::contract();
  const char* const pattern = GENERATE("uniform", "signed");
  const auto input = std::any_cast<Histogram::Input>(
      histogram.make_input({.size = "4099", .pattern = pattern, .options = {{"range", "-1,1"}}}));
  const auto passes = [&](const Counts& counts) {
    return check<Histogram>(input, {counts}, Rule::within_bound).ok();
  };
  const auto counts_after = [&](const auto& change) {
    std::vector<float> values = input.values.as<float>().to_vector();
    change(values);
    const Histogram::Input changed{.values = Array<float>(values), .range = input.range};
    return std::any_cast<Histogram::Output>(histogram.run_reference(changed)).counts.to_vector();
  };

  Counts counts = counts_after([](auto&) {});
  CHECK(passes(counts));
  CHECK_FALSE(passes(Counts(counts.size())));
  CHECK_FALSE(passes(counts_after([](auto& values) { values.pop_back(); })));
  CHECK_FALSE(passes(counts_after([](auto& values) { values.front() = nan; })));
  CHECK_FALSE(passes(
      counts_after([](auto& values) { std::ranges::transform(values, values.begin(), to_half_precision); })));
  std::ranges::rotate(counts, counts.begin() + 1);
  CHECK_FALSE(passes(counts));
}

TEST_CASE("histogram: bad bins and ranges are refused", "[histogram]") {
  const auto make = [](const Settings& options) {
    Histogram::contract().make_input({.size = "3", .options = options});
  };
  for (const char* const bins : {"0", "-1", "4194305"})
    CHECK_THROWS_WITH(make({{"bins", bins}}), contains("--bins must be from 1"));
  for (const char* const range : {"1", "1,2,3", "2,1", "1,1", "0,inf", "nan,1", "-1e308,1e308"})
    CHECK_THROWS_WITH(make({{"range", range}}), contains("--range"));
}

}  // namespace
}  // namespace gpuduel
