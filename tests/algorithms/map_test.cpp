#include <gpuduel/algorithms/map.hpp>
#include <gpuduel/contract.hpp>
#include <gpuduel/testing.hpp>

namespace gpuduel {
namespace {

using Op = Map::Op;
using Floats = std::vector<float>;

GPUDUEL_VARIANT_TEST(Map, "five small pairs", "") {
  const auto mapped = [&](Op op) {
    return variant.run({.a = {1, 2, 3, 4, -5}, .b = {10, 20, 30, 40, 50}, .op = op}).values.to_vector();
  };
  CHECK(mapped(Op::add) == Floats{11, 22, 33, 44, 45});
  CHECK(mapped(Op::multiply) == Floats{10, 40, 90, 160, -250});
  CHECK(mapped(Op::saxpy) == Floats{12, 24, 36, 48, 40});
}

GPUDUEL_VARIANT_TEST(Map, "saxpy rounds its product", "") {
  // The product is 1 + 2^-12 + 2^-26, whose last term only a fused multiply-add would keep.
  constexpr float factor = 1 + 0x1p-13F;
  CHECK(variant.run({.a = {factor}, .b = {-1}, .op = Op::saxpy, .scale = factor}).values[0] == 0x1p-12F);
}

TEST_CASE("map: lists of different lengths are refused", "[map]") {
  CHECK_THROWS_WITH(Map::contract().require_valid(Map::Input{.a = {1, 2, 3}, .b = {1, 2}}),
                    testing::contains("3 and 2 values"));
}

}  // namespace
}  // namespace gpuduel
