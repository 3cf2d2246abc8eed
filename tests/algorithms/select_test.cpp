#include <gpuduel/algorithms/select.hpp>
#include <gpuduel/check.hpp>
#include <gpuduel/testing.hpp>

#include <bit>

#include "algorithms/select/selection.hpp"

namespace gpuduel {
namespace {

using Subject = testing::Subject<Select>;
using testing::contains;

double selected(const Subject& variant, const AnyArray& values, std::optional<Index> k = {}) {
  return to_double(variant.run({.values = values, .k = k}).value);
}

GPUDUEL_VARIANT_TEST(Select, "each of three values, and the lower median of four", "") {
  for (const Index k : {1, 2, 3}) CHECK(selected(variant, Array<float>{10, 20, 30}, k) == 10.0 * k);
  CHECK(selected(variant, Array<std::int32_t>{4, -1, 3, -2}) == -1);
  CHECK(selected(variant, Array<std::uint32_t>{4294967295U, 0, 4294967295U}) == 4294967295U);
}

GPUDUEL_VARIANT_TEST(Select, "among tied zeros and NaNs it picks the one that a stable sort would", "") {
  const std::vector<std::uint32_t> sorted{0x80000001, 0x80000000, 0,          0,         0x80000000,
                                          1,          0xffc00123, 0x7f800001, 0x7fc00000};
  std::vector<float> values;
  for (const int place : {6, 1, 5, 2, 7, 3, 0, 8, 4}) values.push_back(std::bit_cast<float>(sorted[place]));
  for (Index k = 1; k <= std::ssize(sorted); ++k) {
    const Scalar value = variant.run({.values = Array<float>(values), .k = k}).value;
    CHECK(std::bit_cast<std::uint32_t>(std::get<float>(value)) == sorted[k - 1]);
  }
}

/// A lone -0 far into a list of zeros.
void check_lone_negative_zero(const Subject& variant, Index count) {
  std::vector<float> values(count);
  values[count - 2] = -0.0F;
  const Scalar value = variant.run({.values = Array<float>(std::move(values)), .k = count - 1}).value;
  CHECK(std::bit_cast<std::uint32_t>(std::get<float>(value)) == 0x80000000);
}

/// Every value that a sample would look at is far above, or far below, all the others.
void check_misleading_sample(const Subject& variant, std::int32_t count) {
  for (const std::int32_t decoy : {-1'000'000'000, 1'000'000'000}) {
    std::vector<std::int32_t> values(count);
    for (std::int32_t i = 0; i < count; ++i) values[i] = count - i;
    for (int sample = 0; sample < sample_size; ++sample)
      values[sample_position(sample, count)] = decoy + sample;
    const Select::Input input{.values = Array<std::int32_t>(std::move(values))};
    CHECK(check<Select>(input, variant.run(input)).ok());
  }
}

GPUDUEL_VARIANT_TEST(Select, "a misleading sample or a long tie changes nothing", "") {
  check_misleading_sample(variant, 65'539);
  check_lone_negative_zero(variant, 9'001);
}

GPUDUEL_VARIANT_TEST(Select, "a misleading sample or a tie of more than 2^24 changes nothing", "[large]") {
  check_misleading_sample(variant, 5'000'011);
  check_lone_negative_zero(variant, 16'777'219);
}

GPUDUEL_VARIANT_TEST(Select, "real files give their medians", "[data]") {
  const auto column = [](const std::string& file, const std::string& name) {
    return read_array(testing::data_file(file),
                      {.form = Form::list, .columns = {name}, .skip_missing = true});
  };
  CHECK(selected(variant, column("sunspots.csv", "SUNACTIVITY")) == 40);
  CHECK(selected(variant, column("co2.csv", "co2")) == 338.3F);
}

TEST_CASE("select: k must name one of the values", "[select]") {
  const auto validate = [](const Select::Input& input) { Select::contract().require_valid(input); };
  CHECK_THROWS_WITH(validate({}), contains("no values"));
  for (const Index k : {-1, 0, 3})
    CHECK_THROWS_WITH(validate({.values = Array<float>{1, 2}, .k = k}), contains("--k must be from 1 to 2"));
}

}  // namespace
}  // namespace gpuduel
