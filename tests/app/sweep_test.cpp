// Comparisons over lists of sizes, patterns and options.
#include "compare/input_lists.hpp"
#include "core/planted.hpp"
#include "formats/text/json_field.hpp"
#include "results/scaling.hpp"
#include "support/saved_comparison.hpp"

namespace gpuduel {
namespace {

using testing::command;
using testing::compare;
using testing::contains;
using testing::Outcome;
using Texts = std::vector<std::string>;

TEST_CASE("sizes are listed from ranges", "[compare]") {
  const Presets presets{.quick = {.size = "16x10"}, .full = {.size = "256x1000"}};
  CHECK(list_sizes("2^3..2^5", presets) == Texts{"8", "16", "32"});
  CHECK(list_sizes("3x4,10..2000:10,2^1,10", presets) == Texts{"3x4", "10", "100", "1000", "2000", "2"});
  CHECK(list_sizes("auto", presets) == Texts{"16x10", "32x32", "64x100", "128x316", "256x1000"});
  CHECK(list_sizes("2^30..2^31:2^31", presets).size() == 2);
  for (const char* const bad : {"", "8..", "..8", "8..4", "0..8", "1..8:1", "2x2..4x4", "1..2..3", "8,"})
    CHECK_THROWS_AS(list_sizes(bad, presets), InputError);
}

TEST_CASE("options and patterns take lists", "[compare]") {
  const auto [outcome, results] =
      compare("heat --on cpu,cuda-sim --steps 1,2 --pattern uniform,signed --sizes 4,8 --budget 0");
  CHECK(results.comparisons.size() == 8);
  CHECK(size_series_of(results).size() == 4);
  CHECK_THAT(outcome.out, contains("heat signed steps=2 8x8") && contains("overtakes the CPU"));

  CHECK(compare("convolve --on cpu --size 9 --taps 1,2,1 --budget 0").results.comparisons.size() == 1);
  CHECK(compare("convolve --on cpu --size 9 --taps 1,2,1;3 --budget 0").results.comparisons.size() == 2);

  for (const char* const bad :
       {"heat --steps 1,x", "heat --pattern uniform,odd", "heat --size 4 --sizes 8", "--sizes 8,16",
        "heat --budget -1", "heat --steps 1,-1", "heat --sizes 8,3x3x3", "heat - --steps 1,2"}) {
    const Outcome refused = command(std::string("compare ") + bad);
    CHECK(refused.code == 2);
    CHECK(refused.out.empty());
  }
}

TEST_CASE("an input that a list spells twice runs once", "[compare]") {
  CHECK(compare("heat --on cpu --sizes 8,8x8,9 --ax 0.1,0.10 --budget 0").results.comparisons.size() == 2);
}

TEST_CASE("a saved crossover says which pattern it is for", "[compare]") {
  const Results results =
      compare("reduce --on cpu,cuda-sim --pattern uniform,signed --sizes 4,8 --budget 0").results;
  Texts patterns;
  for (const formats::JsonField& crossover :
       formats::JsonField::parse(to_json(results), "r.json")["crossovers"].items())
    patterns.push_back(crossover["pattern"].as<std::string>());
  CHECK(patterns == Texts{"uniform", "signed"});
}

TEST_CASE("a sweep that stops early keeps what it finished", "[compare]") {
  Algorithm negate = planted::Negate::contract();
  negate.generate = [generate = negate.generate](std::any& input, const Recipe& recipe) {
    if (recipe.length() > 9) throw Unsupported("this does not fit");
    generate(input, recipe);
  };
  Registry registry;
  registry.add(negate);
  const auto [outcome, results] = compare("negate --sizes 8,9,10 --budget 0", registry);
  CHECK(outcome.code == 2);
  CHECK(results.comparisons.size() == 2);
  CHECK_FALSE(results.is_complete);
  CHECK(compare("reduce --on cpu --sizes 8,9 --budget 0").results.is_complete);
}

TEST_CASE("a backend overtakes the reference only where it stays ahead", "[compare]") {
  const auto timed = [](const char* variant, double compute_ms, double upload_ms) {
    return Result{.variant = variant,
                  .status = Status::identical,
                  .upload_ms = upload_ms,
                  .compute = {.median = compute_ms}};
  };
  Results results;
  Index size = 1;
  for (const double gl_ms : {9, 11, 9, 5}) {
    results.comparisons.push_back({.workload = {.size = std::to_string(size), .shapes = {{size}}},
                                   .results = {timed("cpu/reference", 10, 0), timed("gl/tuned", gl_ms, 6)}});
    size *= 2;
  }
  const Crossover crossover = crossovers_of(size_series_of(results).at(0)).at(0);
  CHECK(describe(crossover.compute_alone) == "between 2 and 4");
  CHECK(describe(crossover.with_transfers) == "not up to 8");
}

}  // namespace
}  // namespace gpuduel
