#include <gpuduel/algorithms/summed_area.hpp>
#include <gpuduel/check.hpp>
#include <gpuduel/testing.hpp>

#include "support/planted_errors.hpp"

namespace gpuduel {
namespace {

GPUDUEL_VARIANT_TEST(SummedArea, "a table of two rows", "") {
  CHECK(variant.run({Array<float>({2, 3}, {1, 2, 3, 4, -5, 6})}).table.as<float>().to_vector() ==
        std::vector<float>{1, 3, 6, 5, 2, 11});
  CHECK(variant.run({Array<std::int32_t>({2, 2}, {2147483647, 0, 1, -3})})
            .table.as<std::int32_t>()
            .to_vector() == std::vector<std::int32_t>{2147483647, 2147483647, -2147483647 - 1, 2147483645});
}

GPUDUEL_VARIANT_TEST(SummedArea, "floats are summed down the columns first", "") {
  if (variant.info.name == "textbook") testing::skip("it has an order of its own");
  // Along the rows first, the last cell would be (2^24 + 1) + (0 + 1), and lose both ones.
  const AnyArray table = variant.run({Array<float>({2, 2}, {0x1p24F, 1, 0, 1})}).table;
  CHECK(table.as<float>()(1, 1) == 0x1p24F + 2);
  if (variant.info.name == "tuned") CHECK(variant.info.rule == Rule::identical);
}

GPUDUEL_VARIANT_TEST(SummedArea, "a side past 65535 is summed, or refused where no texture holds it", "") {
  for (const char* size : {"140001x1", "1x140001", "3x140001"}) {
    const auto input = std::any_cast<SummedArea::Input>(
        SummedArea::contract().make_input({.size = size, .type = ElementType::u32}));
    if (variant.info.backend == "gl") {
      CHECK_THROWS_AS(variant.run(input), Unsupported);
    } else {
      CHECK(check<SummedArea>(input, variant.run(input)).describe() == "identical");
    }
  }
}

GPUDUEL_VARIANT_TEST(SummedArea, "ones give each rectangle's area", "") {
  constexpr Index height = 201;
  constexpr Index width = 261;
  std::vector<float> areas;
  for (Index y = 1; y <= height; ++y) {
    for (Index x = 1; x <= width; ++x) areas.push_back(static_cast<float>(x * y));
  }
  const AnyArray table =
      variant.run({Array<float>({height, width}, std::vector(height * width, 1.0F))}).table;
  const Verdict verdict = compare_identical("table", Array<float>({height, width}, areas), table);
  INFO(verdict.describe());
  CHECK(verdict.ok());
}

GPUDUEL_VARIANT_TEST(SummedArea, "a photograph's last cell is its published sum", "[data]") {
  const AnyArray photograph = read_array(testing::data_file("camera.png"), {.form = Form::grid});
  CHECK(variant.run({photograph}).table.as<std::int32_t>()(511, 511) == 33832495);
}

TEST_CASE("summed-area: the bound catches wrong sums", "[summed-area]") {
  const Algorithm contract = SummedArea::contract();
  const char* const pattern = GENERATE("uniform", "signed");
  const auto input =
      std::any_cast<SummedArea::Input>(contract.make_input({.size = "61x47", .pattern = pattern}));
  const Shape& shape = input.grid.shape();
  const auto table_of = [&](const std::vector<float>& cells) {
    const std::any output = contract.run_reference(SummedArea::Input{Array<float>(shape, cells)});
    return std::any_cast<SummedArea::Output>(output).table.as<float>().to_vector();
  };
  check_that_wrong_sums_fail(input.grid.as<float>().to_vector(), table_of,
                             [&](const std::vector<float>& table) {
                               return check<SummedArea>(input, {Array<float>(shape, table)}).ok();
                             });
}

TEST_CASE("summed-area: a guessed integer type may not wrap", "[summed-area]") {
  const auto validate = SummedArea::contract().validate_guessed_type;
  // Only the first column's sum wraps; in reading order the second value would cancel the first.
  CHECK_THROWS_WITH(validate(SummedArea::Input{Array<std::int32_t>({2, 2}, {2147483647, -9, 1, 0})}),
                    testing::contains("--type f32"));
  CHECK_NOTHROW(validate(SummedArea::Input{Array<std::int32_t>({2, 2}, {2147483646, -9, 1, 9})}));
}

}  // namespace
}  // namespace gpuduel
