#include <gpuduel/algorithms/compact.hpp>
#include <gpuduel/check.hpp>
#include <gpuduel/testing.hpp>

#include <bit>
#include <limits>

namespace gpuduel {
namespace {

using Subject = testing::Subject<Compact>;

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float nan = std::numeric_limits<float>::quiet_NaN();

Compact::Test test_of(std::string_view text) {
  Compact::Test test;
  from_text(text, test);
  return test;
}

std::string kept(const Subject& variant, const AnyArray& values, std::string_view test) {
  const Compact::Output output = variant.run({.values = values, .keep = test_of(test)});
  CHECK(output.count == output.values.size());
  std::string text;
  for (Index i = 0; i < output.values.size(); ++i) text += (i == 0 ? "" : " ") + to_text(output.values.at(i));
  return text;
}

GPUDUEL_VARIANT_TEST(Compact, "a split by one bit keeps both sides in order", "") {
  constexpr std::string_view letters = "ABCDEFGHIJL";
  constexpr std::string_view bits = "10100110001";
  std::vector<std::int32_t> values;
  values.reserve(letters.size());
  for (std::size_t i = 0; i < letters.size(); ++i) values.push_back((bits[i] == '1' ? 256 : 0) + letters[i]);

  const Compact::Output output =
      variant.run({.values = Array<std::int32_t>(values), .keep = test_of("lt:256"), .split = true});
  std::string order;
  for (const std::int32_t value : output.values.as<std::int32_t>()) order += static_cast<char>(value % 256);
  CHECK(order == "BDEHIJACFGL");
  CHECK(output.count == 6);
}

GPUDUEL_VARIANT_TEST(Compact, "floats compare as in NumPy", "") {
  const auto tiny = std::bit_cast<float>(1U);
  const Array<float> values{nan, -0.0F, tiny, infinity, 0, -tiny, -infinity, 0.1F};
  CHECK(kept(variant, values, "lt:0") == "-1e-45 -inf");
  CHECK(kept(variant, values, "le:-0") == "-0 0 -1e-45 -inf");
  CHECK(kept(variant, values, "gt:0") == "1e-45 inf 0.1");
  CHECK(kept(variant, values, "ge:1e-45") == "1e-45 inf 0.1");
  CHECK(kept(variant, values, "eq:0.1") == "0.1");
  CHECK(kept(variant, values, "ne:0") == "nan 1e-45 inf -1e-45 -inf 0.1");
  CHECK(kept(variant, values, "ge:inf") == "inf");
  CHECK(kept(variant, values, "gt:inf").empty());
  CHECK(kept(variant, values, "le:nan").empty());
  CHECK(kept(variant, Array<float>{nan, 1}, "ne:nan") == "nan 1");
}

GPUDUEL_VARIANT_TEST(Compact, "integers meet any threshold exactly", "") {
  const Array<std::int32_t> integers{16777217, -1, 0, -2147483647 - 1, 2147483647};
  CHECK(kept(variant, integers, "gt:16777216") == "16777217 2147483647");
  CHECK(kept(variant, integers, "ge:-0.5") == "16777217 0 2147483647");
  CHECK(kept(variant, integers, "le:-0.5") == "-1 -2147483648");
  CHECK(kept(variant, integers, "eq:0.5").empty());
  CHECK(kept(variant, integers, "lt:-2147483648").empty());
  CHECK(kept(variant, integers, "gt:1e300").empty());

  const Array<std::uint32_t> naturals{4294967295U, 0};
  CHECK(kept(variant, naturals, "gt:-1") == "4294967295 0");
  CHECK(kept(variant, naturals, "lt:inf") == "4294967295 0");
  CHECK(kept(variant, naturals, "ne:-1") == "4294967295 0");
  CHECK(kept(variant, naturals, "eq:4294967295") == "4294967295");
}

GPUDUEL_VARIANT_TEST(Compact, "a count past 2^24 is exact", "[large]") {
  constexpr Index count = 16'777'217;
  std::vector<float> values(count + 1, 1);
  values.front() = 0;
  values.back() = 2;
  const Compact::Output output = variant.run({.values = Array<float>(std::move(values))});
  REQUIRE(output.count == count);
  CHECK(output.values.as<float>()[count - 1] == 2);
}

TEST_CASE("compact: a test reads back, and a bad one is refused", "[compact]") {
  CHECK(to_text(Compact::Test{}) == "gt:0");
  CHECK(to_text(test_of("le:-2.5")) == "le:-2.5");
  CHECK_THROWS_WITH(test_of(">0"), testing::contains("such as gt:0"));
  for (const char* const text : {"", "gt", "gt:", "gt:x", "above:0", "gt:0:1"})
    CHECK_THROWS_AS(test_of(text), InputError);
}

TEST_CASE("compact: kept values must keep every bit", "[compact]") {
  const Compact::Input input{.values = Array<float>{-0.0F}, .keep = test_of("eq:0")};
  CHECK(check<Compact>(input, {.values = Array<float>{-0.0F}, .count = 1}).ok());
  CHECK_FALSE(check<Compact>(input, {.values = Array<float>{0.0F}, .count = 1}).ok());
}

}  // namespace
}  // namespace gpuduel
