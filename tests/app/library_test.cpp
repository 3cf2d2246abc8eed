// Comparing from another program. It includes only public headers, as such a program would.
#include <gpuduel/algorithms/heat.hpp>
#include <gpuduel/compare.hpp>
#include <gpuduel/results.hpp>
#include <gpuduel/testing.hpp>

#include <algorithm>
#include <stdexcept>

#include "core/planted.hpp"
#include "support/temporary_folder.hpp"

namespace gpuduel {
namespace {

using planted::Negate;
using testing::contains;

TEST_CASE("a program compares, saves, loads, and reads verdicts and ratios", "[library]") {
  const testing::TemporaryFolder folder;
  write_results(folder.path("r.json"), compare(planted::registry(), {.algorithm = "negate"},
                                               {.on = {"gl", "cuda"}, .sizes = "8..16", .budget_ms = 0}));
  const Results results = read_results(folder.path("r.json"));
  REQUIRE(results.comparisons.size() == 2);
  CHECK(results.is_complete);
  for (const Comparison& comparison : results.comparisons) {
    const Analysis analysis = analyse(comparison, results);
    CHECK(analysis.ok());
    CHECK(analysis.verdict == Status::identical);
    CHECK(analysis.speed_up.value().total ==
          comparison.find("gl/tuned")->compute.median / comparison.representative("cuda")->compute.median);
  }
}

TEST_CASE("a wrong variant, or the reference alone, is not ok and has no ratio", "[library]") {
  const auto analysis_on = [](const std::vector<std::string>& variants) {
    const Results results =
        compare<Negate>(planted::registry(), {{1, 2, 3}}, {.on = variants, .budget_ms = 0});
    return analyse(results.comparisons.at(0), results);
  };
  const Analysis wrong = analysis_on({"gl", "cuda/one-bit"});
  CHECK(wrong.verdict == Status::differs);
  CHECK_FALSE(wrong.ok());
  CHECK_FALSE(wrong.speed_up);
  CHECK_FALSE(analysis_on({"cpu", "absent"}).ok());
}

TEST_CASE("an input in memory is compared as it is", "[library]") {
  Heat::Input plate{.grid = Array<float>({2, 3}, {1, 2, 3, 4, 5, 6}), .steps = 7};
  const Results results = compare<Heat>(testing::registry(), plate, {.on = {"cuda-sim"}, .budget_ms = 0});
  const Comparison& comparison = results.comparisons.at(0);
  CHECK(analyse(comparison, results).ok());
  CHECK(comparison.workload.size == "3x2");
  CHECK(comparison.workload.options.at("steps") == "7");
  CHECK_THAT(to_json(results), contains(R"("pattern":null,"seed":null)"));

  CHECK_THROWS_AS(compare<Heat>(testing::registry(), plate, {.sizes = "8"}), InputError);
  CHECK_THROWS_AS(compare(testing::registry(), "heat", Negate::Input{}), std::logic_error);
  plate.steps = -1;
  CHECK_THROWS_AS(compare<Heat>(testing::registry(), plate), InputError);
}

TEST_CASE("callbacks follow a comparison, and can end it", "[library]") {
  std::vector<std::size_t> finished;
  std::vector<double> fractions;
  CompareOptions options{
      .on = {"gl"},
      .sizes = "8,9",
      .budget_ms = 0,
      .on_progress = [&](double done, const std::string&) { fractions.push_back(done); },
      .on_results = [&](const Results& so_far) { finished.push_back(so_far.comparisons.size()); }};
  compare(planted::registry(), {.algorithm = "negate"}, options);
  CHECK(finished == std::vector<std::size_t>{0, 1, 2});
  CHECK(std::ranges::is_sorted(fractions));
  CHECK(fractions.back() == 0.5);

  // Between two samples, where a variant's own errors are caught.
  options.on_progress = [calls = 0](double, const std::string& activity) mutable {
    if (activity == "negate 8" && ++calls == 3) throw std::runtime_error("interrupted");
  };
  CHECK_THROWS_WITH(compare(planted::registry(), {.algorithm = "negate"}, options), "interrupted");
}

}  // namespace
}  // namespace gpuduel
