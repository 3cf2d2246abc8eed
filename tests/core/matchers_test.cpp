#include <gpuduel/algorithms/reduce.hpp>
#include <gpuduel/matchers.hpp>

#include <cmath>
#include <vector>

namespace gpuduel {
namespace {

using testing::contains;
using testing::matches_reference;

TEST_CASE("the matcher takes the reference's answer, and says how each other one differs", "[matchers]") {
  const auto matcher = matches_reference<Reduce>({.values = Array<std::int32_t>{1, 2, 3}});
  const auto sum_of = [](std::int64_t value) { return Reduce::Output{value}; };
  CHECK_THAT(sum_of(6), matcher);

  CHECK_FALSE(matcher.match(sum_of(7)));
  CHECK_THAT(matcher.toString(), contains("reduce (value: expected 6, got 7)"));
  CHECK_FALSE(matcher.match(sum_of(8)));
  CHECK_THAT(matcher.toString(), contains("expected 6, got 8"));
}

TEST_CASE("the matcher allows another order of additions only when it is declared", "[matchers]") {
  // From the left each 1 is rounded away. The reference adds the last two to each other first.
  const Reduce::Input input{.values = Array<float>{0x1p24F, 1, 1, 1}};
  const Reduce::Output from_the_left{0x1p24F};
  CHECK_THAT(from_the_left, !matches_reference<Reduce>(input));
  CHECK_THAT(from_the_left, matches_reference<Reduce>(input, Rule::within_bound));
  CHECK_THAT(Reduce::Output{0x1p23F}, !matches_reference<Reduce>(input, Rule::within_bound));
}

TEST_CASE("where no bound applies, only the reference's own bits match", "[matchers]") {
  // Multiplying all the fours first would overflow.
  std::vector<float> pairs;
  for (int pair = 0; pair < 100; ++pair) pairs.insert(pairs.end(), {4, 0.25F});
  const Reduce::Input input{.values = Array<float>(pairs), .op = Reduce::Op::product};
  const auto matcher = matches_reference<Reduce>(input, Rule::within_bound);
  CHECK_THAT(Reduce::Output{1.0F}, matcher);
  for (const float product : {NAN, 0.0F, 2.0F, HUGE_VALF}) {
    CHECK_FALSE(check<Reduce>(input, {product}, Rule::within_bound).ok());
    CHECK_FALSE(matcher.match({product}));
    CHECK_THAT(matcher.toString(), contains("not checked: no bound applies"));
  }
}

TEST_CASE("the matcher refuses an input that the algorithm does not take", "[matchers]") {
  const Reduce::Input doubles{.values = Array<double>{1, 2}};
  CHECK_THROWS_AS(matches_reference<Reduce>(doubles).match({3.0}), InputError);
}

}  // namespace
}  // namespace gpuduel
