#include <gpuduel/algorithms/even_split.hpp>
#include <gpuduel/contract.hpp>
#include <gpuduel/testing.hpp>

namespace gpuduel {
namespace {

using Input = EvenSplit::Input;
using Subject = testing::Subject<EvenSplit>;
using Answer = std::pair<std::int64_t, std::uint64_t>;
using Integers = std::vector<std::int32_t>;

Answer answer_for(const Subject& variant, const Array<std::int32_t>& weights) {
  const EvenSplit::Output output = variant.run({.weights = weights});
  return {output.difference, output.mask};
}

Input generated(const Case& wanted) { return std::any_cast<Input>(EvenSplit::contract().make_input(wanted)); }

GPUDUEL_VARIANT_TEST(EvenSplit, "fifth powers", "") {
  CHECK(answer_for(variant, EvenSplit::powers(12, 5)) == Answer{606, 1759});
  CHECK(answer_for(variant, EvenSplit::powers(20, 5)) == Answer{166, 380116});
  CHECK(answer_for(variant, EvenSplit::powers(24, 5)) == Answer{0, 6058579});
}

GPUDUEL_VARIANT_TEST(EvenSplit, "the lowest of 16 best masks of 30 fifth powers", "[large]") {
  const EvenSplit::Output output = variant.run({.weights = EvenSplit::powers(30, 5)});
  CHECK(output.difference == 1);
  CHECK(output.mask == 233163551);
  CHECK(output.sums.to_vector() == Integers{66'993'712, 66'993'713});
}

GPUDUEL_VARIANT_TEST(EvenSplit, "a mask may need more than 32 bits", "[large]") {
  if (variant.info.id() == "gl/textbook") testing::skip("2^34 fresh sums take too long in fragment shaders");
  // The last weight is as heavy as all but the first, so the best masks keep it apart from those.
  Integers weights(34, 2);
  weights.front() = 0;
  weights.back() = 64;
  CHECK(answer_for(variant, weights) == Answer{0, (std::uint64_t{1} << 33) - 2});
}

GPUDUEL_VARIANT_TEST(EvenSplit, "weights at the limit, and of both signs", "") {
  CHECK(answer_for(variant, {2147483647}) == Answer{2147483647, 0});
  CHECK(answer_for(variant, {-1073741824, 1073741823}) == Answer{1, 0});
  CHECK(variant.run({.weights = {5, -3, 9}}).sums.to_vector() == Integers{5, 6});
}

TEST_CASE("even-split: --n and --size make the same input", "[even-split]") {
  const Input by_n = generated({.size = "18", .options = {{"n", "4"}, {"power", "3"}}});
  const Input by_size = generated({.size = "4", .options = {{"power", "3"}}});
  CHECK_THROWS_WITH(generated({.size = "4", .pattern = "few", .options = {{"power", "3"}}}),
                    testing::contains("--power"));
  CHECK_THROWS_WITH(EvenSplit::contract().require_valid(Input{.weights = {1, 2}, .power = 3}),
                    testing::contains("--power"));
  CHECK(by_n.weights.to_vector() == Integers{1, 8, 27, 64});
  CHECK(by_size.weights.to_vector() == by_n.weights.to_vector());
  CHECK(EvenSplit::contract().settings_of(by_size) == EvenSplit::contract().settings_of(by_n));
}

TEST_CASE("even-split: the check of a part catches a worse mask and wrong sums", "[even-split]") {
  const auto passes = [](const EvenSplit::Output& output) {
    return EvenSplit::contract().check_part(Input{.weights = {5, -3, 9}}, output).ok();
  };
  CHECK(passes({.difference = 1, .mask = 1, .sums = {5, 6}}));
  CHECK_FALSE(passes({.difference = 7, .mask = 3, .sums = {2, 9}}));
  CHECK_FALSE(passes({.difference = 1, .mask = 1, .sums = {6, 5}}));
  CHECK_FALSE(passes({.difference = 1, .mask = 9, .sums = {5, 6}}));
}

TEST_CASE("even-split: the check of a part finds the best of all masks, wherever the output's lies",
          "[even-split]") {
  const Algorithm split = EvenSplit::contract();
  for (const std::string& pattern : split.patterns) {
    for (const char* size : {"1", "2", "7", "12"}) {
      CAPTURE(pattern, size);
      const std::any input = split.make_input({.size = size, .pattern = pattern});
      CHECK(split.check_part(input, split.run_reference(input)).ok());
    }
  }
  // Mask 0 is the best of those that leave out the last two weights.
  Integers weights(30, 0);
  weights[28] = weights[29] = 7;
  const Input input{.weights = weights};
  CHECK(split.check_part(input, EvenSplit::Output{.difference = 14, .mask = 0, .sums = {0, 14}}).mismatch);
  CHECK(split.check_part(input, EvenSplit::Output{.difference = 0, .mask = 1 << 28, .sums = {7, 7}}).ok());
}

TEST_CASE("even-split: too many or too heavy weights are refused", "[even-split]") {
  const Algorithm split = EvenSplit::contract();
  CHECK_THROWS_WITH(split.require_valid(Input{.weights = Integers(41, 1)}), testing::contains("not 41"));
  CHECK_THROWS_WITH(split.require_valid(Input{.weights = {2147483647, -1}}), testing::contains("2^31"));
  CHECK_THROWS_WITH(split.require_valid(Input{.weights = {1, 2}, .n = 2}), testing::contains("--n"));
  for (const Settings& options : std::vector<Settings>{
           {{"n", "41"}}, {{"n", "-1"}}, {{"power", "-1"}}, {{"power", "6"}}, {{"power", "999"}}})
    CHECK_THROWS_AS(generated({.size = "40", .options = options}), InputError);
}

}  // namespace
}  // namespace gpuduel
