#include <gpuduel/algorithms/convolve.hpp>
#include <gpuduel/contract.hpp>
#include <gpuduel/testing.hpp>

#include <limits>

namespace gpuduel {
namespace {

using Floats = std::vector<float>;

constexpr float infinity = std::numeric_limits<float>::infinity();

GPUDUEL_VARIANT_TEST(Convolve, "1 to 8 with taps 1 3 1", "") {
  Convolve::Input input{.values = {1, 2, 3, 4, 5, 6, 7, 8}};
  CHECK(variant.run(input).values.to_vector() == Floats{5, 10, 15, 20, 25, 30, 35, 31});
  input.boundary = Convolve::Boundary::clamp;
  CHECK(variant.run(input).values.to_vector() == Floats{6, 10, 15, 20, 25, 30, 35, 39});
}

GPUDUEL_VARIANT_TEST(Convolve, "a spike gives the taps in their own order", "") {
  CHECK(variant.run({.values = {0, 0, 0, 1, 0, 0, 0}, .taps = {1, 2, 3, 4, 5}}).values.to_vector() ==
        Floats{0, 1, 2, 3, 4, 5, 0});
}

GPUDUEL_VARIANT_TEST(Convolve, "an infinity reaches no further than the taps", "") {
  CHECK(variant.run({.values = {0, 0, 0, infinity, 0, 0, 0, 0}}).values.to_vector() ==
        Floats{0, 0, infinity, infinity, infinity, 0, 0, 0});
}

TEST_CASE("convolve: bad taps are refused", "[convolve]") {
  for (const Floats& taps : {Floats{}, Floats{1, 2}, Floats(257, 1), Floats{1, infinity, 1}}) {
    CHECK_THROWS_WITH(Convolve::contract().require_valid(Convolve::Input{.values = {1}, .taps = taps}),
                      testing::contains("--taps"));
  }
}

}  // namespace
}  // namespace gpuduel
