// Contracts that name a variant as their truth, and have no reference.
#include <gpuduel/compare.hpp>
#include <gpuduel/conformance.hpp>
#include <gpuduel/testing.hpp>

#include "core/planted.hpp"
#include "results/analysis.hpp"

namespace gpuduel::testing {
namespace {

using planted::Negate;

Algorithm judged_by(const std::string& truth) {
  Algorithm algorithm = Negate::contract();
  algorithm.reference = {};
  algorithm.check_part = {};
  algorithm.truth = truth;
  return algorithm;
}

/// The planted variants under another contract.
Registry planted_under(Algorithm algorithm) {
  const Registry usual = planted::registry();
  Registry all;
  all.add(std::move(algorithm));
  for (const char* const backend : {"gl", "cuda", "absent"}) all.add(usual.backend(backend));
  for (const Variant& variant : usual.variants("negate")) {
    if (variant.backend != "cpu") all.add(variant);
  }
  return all;
}

Results compared(const Registry& all, std::vector<std::string> on) {
  return compare<Negate>(all, {.values = {1, 2, 3}}, {.on = std::move(on), .budget_ms = 0});
}

Status status_of(const Results& results, std::string_view variant) {
  return results.comparisons.front().find(variant)->status;
}

TEST_CASE("variants are judged by the truth, which counts as no pass itself", "[truth]") {
  const Results results = compared(planted_under(judged_by("gl/tuned")), {"gl", "cuda", "cuda/one-bit"});
  CHECK(status_of(results, "cuda/tuned") == Status::identical);
  CHECK(status_of(results, "cuda/one-bit") == Status::differs);
  Tally tally;
  tally.add(results);
  CHECK(tally.passed() == 1);
  CHECK_THAT(to_json(results), contains("\"truth\":\"gl/tuned\""));

  const Results reversed = compared(planted_under(judged_by("cuda/one-bit")), {"gl"});
  CHECK(status_of(reversed, "gl/tuned") == Status::differs);
  const Results alone = compared(planted_under(judged_by("gl/tuned")), {"gl"});
  CHECK_FALSE(analyse(alone.comparisons.front(), alone).ok());
}

TEST_CASE("with no device for the truth, the others are skipped", "[truth]") {
  const Results results = compared(planted_under(judged_by("absent/tuned")), {"gl"});
  CHECK(status_of(results, "gl/tuned") == Status::skipped);
  CHECK_THAT(results.comparisons.front().results.front().reason,
             contains("absent/tuned, cannot run: buy a card"));
}

TEST_CASE("a contract says how near the truth is near enough", "[truth]") {
  Algorithm algorithm = judged_by("gl/tuned");
  const auto within_a_thousandth = [](const Negate::Input&, const Negate::Output& expected,
                                      const Negate::Output& got) {
    return compare_within("values", std::vector<double>(expected.values.begin(), expected.values.end()),
                          std::vector(expected.values.size(), 1e-3), got.values);
  };
  algorithm.agreement = define<Negate>({}, {.agreement = within_a_thousandth}).agreement;
  const Results results = compared(planted_under(algorithm), {"cuda", "cuda/one-bit", "cuda/skips-last"});
  CHECK(status_of(results, "cuda/tuned") == Status::identical);
  CHECK(status_of(results, "cuda/one-bit") == Status::within_bound);
  CHECK(status_of(results, "cuda/skips-last") == Status::differs);
}

TEST_CASE("conformance goes by the truth, and its replay line names the registry's program", "[truth]") {
  Registry all = planted_under(judged_by("gl/tuned"));
  all.set_program("negator");
  const auto conformance_of = [&](const char* variant) {
    return check_conformance(all, all.open("cuda"), all.variant("negate", variant), {{.size = "33"}});
  };
  CHECK(conformance_of("cuda/tuned").passed == 1);
  CHECK_THAT(conformance_of("cuda/one-bit").failures.at(0), contains("replay: negator compare negate"));
}

}  // namespace
}  // namespace gpuduel::testing
