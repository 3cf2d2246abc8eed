#include <gpuduel/algorithms/transpose.hpp>
#include <gpuduel/contract.hpp>
#include <gpuduel/testing.hpp>

namespace gpuduel {
namespace {

GPUDUEL_VARIANT_TEST(Transpose, "two rows become two columns", "") {
  const AnyArray turned = variant.run({Array<std::int32_t>({2, 3}, {1, 2, 3, -4, -5, -6})}).grid;
  CHECK(turned.shape() == Shape{3, 2});
  CHECK(turned.as<std::int32_t>().to_vector() == std::vector{1, -4, 2, -5, 3, -6});
}

GPUDUEL_VARIANT_TEST(Transpose, "twice gives back every bit", "") {
  const AnyArray grid = generate_values({.pattern = "special"}, {45, 70});
  const AnyArray back = variant.run({variant.run({grid}).grid}).grid;
  CHECK(compare_identical("grid", grid, back, Origin::moved).ok());
}

TEST_CASE("transpose: a list and an empty grid are refused", "[transpose]") {
  const Algorithm transpose = Transpose::contract();
  CHECK_THROWS_AS(transpose.require_valid(Transpose::Input{Array<float>{1, 2}}), InputError);
  CHECK_THROWS_AS(transpose.make_input({.size = "0x3"}), InputError);
}

}  // namespace
}  // namespace gpuduel
