#include "formats/text/json_field.hpp"
#include "support/command.hpp"
#include "support/sample_results.hpp"
#include "support/temporary_folder.hpp"

namespace gpuduel {
namespace {

using testing::contains;
using testing::Outcome;
using testing::sample_results;
using testing::timing_around;

Outcome diff(const Results& before, const Results& after, const std::string& options = "") {
  const testing::TemporaryFolder folder;
  return testing::command("diff " + folder.write("old.json", to_json(before)) + " " +
                          folder.write("new.json", to_json(after)) + options);
}

/// cuda/tuned on the large heat, which takes 2 ms.
Result& subject(Results& results) { return results.comparisons[1].results[4]; }

Results with(const Timing& timing) {
  Results results = sample_results();
  subject(results).compute = timing;
  return results;
}

/// The exit code, and the verdict on the subject.
std::string verdict(const Results& before, const Results& after, const std::string& options = "") {
  const Outcome outcome = diff(before, after, " --json" + options);
  for (const formats::JsonField& change : formats::JsonField::parse(outcome.out, "diff")["changes"].items()) {
    if (change["size"].as<std::string>() == "8192x8192" &&
        change["variant"].as<std::string>() == "cuda/tuned")
      return std::to_string(outcome.code) + " " + change["verdict"].as<std::string>();
  }
  return "no verdict";
}

TEST_CASE("diff judges by the intervals and the threshold", "[diff]") {
  const Results before = sample_results();
  CHECK(verdict(before, before) == "0 same");
  CHECK(verdict(before, with(timing_around(2.05))) == "0 same");
  CHECK(verdict(before, with(timing_around(2.4))) == "1 slower");
  CHECK(verdict(with(timing_around(2.4)), before) == "0 faster");
  CHECK(verdict(before, with(timing_around(2.2))) == "0 unclear");
  CHECK(verdict(before, with({3, 2.1, 3.5, {2.1, 3, 3.5}})) == "0 unclear");
  CHECK(verdict(before, with(timing_around(2.4)), " --threshold 30") == "0 same");
  CHECK(verdict(before, with(timing_around(2.1)), " --threshold 1") == "1 slower");
  CHECK(diff(before, before, " --threshold nan").code == 2);

  const std::string text = diff(before, with(timing_around(2.4))).out;
  CHECK(text.ends_with(
      "  slower   heat 8192x8192       cuda/tuned       2.00    2.40  +20.0%\n\n1 slower, 14 same.\n"));
}

TEST_CASE("diff does not set cold caches against warm ones", "[diff]") {
  Results warm = with(timing_around(1));
  warm.cache = Cache::warm;
  CHECK(verdict(warm, sample_results()) == "2 unclear");
}

TEST_CASE("diff draws no conclusion from one sample, launch overhead or a throttled clock", "[diff]") {
  CHECK(verdict(sample_results(), with({9, 9, 9, {9}})) == "0 unclear");
  // Its eight launches may drift by 6 microseconds.
  CHECK(verdict(with(timing_around(0.020)), with(timing_around(0.026))) == "0 unclear");
  CHECK(verdict(with(timing_around(0.020)), with(timing_around(0.027))) == "1 slower");
  Results hot = with(timing_around(3));
  subject(hot).was_throttled = true;
  CHECK(verdict(sample_results(), hot) == "0 unclear");
}

TEST_CASE("diff allows for a busy CPU, but only in times that were taken on it", "[diff]") {
  const auto simulated = [](Results results) {
    results.backends[2].device->kind = DeviceKind::simulator;
    return results;
  };
  Results after = with(timing_around(2.4));
  CHECK(verdict(simulated(sample_results()), simulated(after)) == "1 slower");
  after.comparisons[2].results[3].compute = timing_around(4 / 1.15);
  CHECK(verdict(simulated(sample_results()), simulated(after)) == "0 unclear");
  CHECK(verdict(sample_results(), after) == "1 slower");

  // Everything slower by the same factor is no scatter, and everything slower by its own factor is.
  for (const double growth : {1.0, 1.1}) {
    double factor = 1.2;
    after = sample_results();
    for (Comparison& comparison : after.comparisons) {
      for (Result& result : comparison.results) {
        if (result.backend() == "gl") continue;
        result.compute = timing_around(result.compute.median * (factor *= growth));
      }
    }
    CHECK(verdict(simulated(sample_results()), simulated(after)) == (growth == 1 ? "1 slower" : "0 unclear"));
  }
}

TEST_CASE("diff reports results that came, went or broke", "[diff]") {
  const Results whole = sample_results();
  Results without = whole;
  without.comparisons[1].results.pop_back();
  CHECK(verdict(whole, without) == "0 missing");
  CHECK(verdict(without, whole) == "0 added");

  Results changed = whole;
  subject(changed).reason = "it ran out of memory";
  subject(changed).status = Status::skipped;
  CHECK(verdict(whole, changed) == "0 missing");
  CHECK(verdict(changed, changed) == "no verdict");
  for (const Status fault : {Status::differs, Status::failed}) {
    subject(changed).status = fault;
    CHECK(verdict(whole, changed) == "1 broken");
    CHECK(verdict(without, changed) == "1 broken");
    CHECK(verdict(changed, changed) == "0 unclear");
    CHECK(verdict(changed, whole) == "0 added");
  }
  CHECK_THAT(diff(whole, changed).out, contains("heat 8192x8192, cuda/tuned: failed: it ran out of memory"));
}

TEST_CASE("a strict diff fails when a result has vanished", "[diff]") {
  const Results whole = sample_results();
  Results without = whole;
  without.comparisons[1].results.pop_back();
  Results skipped = whole;
  subject(skipped).status = Status::skipped;
  CHECK(verdict(whole, without, " --strict") == "1 missing");
  CHECK(verdict(whole, skipped, " --strict") == "1 missing");
  CHECK_THAT(diff(whole, without, " --strict").err, contains("lacks 1 of the results"));
  CHECK(verdict(without, whole, " --strict") == "0 added");
  CHECK(verdict(skipped, without, " --strict") == "no verdict");
}

TEST_CASE("diff ends on more than 1,074 times from the CPU", "[diff]") {
  Results many{.backends = {{.name = "cpu", .device = DeviceInfo{.name = "A CPU"}}}};
  for (int size = 1; size <= 1100; ++size) {
    many.comparisons.push_back(
        {.workload = {.algorithm = "map", .size = std::to_string(size)},
         .results = {{.variant = "cpu/reference", .status = Status::identical, .compute = {1, 1, 1}}}});
  }
  CHECK(diff(many, many).out.ends_with("\n1100 same.\n"));
}

TEST_CASE("diff does not pass when it has compared only the reference", "[diff]") {
  const Outcome other_card = diff(sample_results(), sample_results("Card B"));
  CHECK(other_card.code == 2);
  CHECK_THAT(other_card.out, contains("unclear: another device"));
  CHECK_THAT(other_card.err,
             contains("cuda was on Card A and is on Card B") && contains("nothing was compared"));

  Results no_gpu = sample_results();
  for (Comparison& comparison : no_gpu.comparisons) comparison.results.resize(1);
  CHECK(diff(sample_results(), no_gpu).code == 2);
  CHECK(diff(no_gpu, no_gpu).code == 0);
  CHECK(diff({}, {}).code == 2);

  // Another card of the same model, named on the command line, is the same work on the same device.
  Results twin = sample_results();
  twin.backends[2].device->uuid = "another";
  twin.comparisons[1].workload.arguments.emplace_back("--device=1");
  CHECK(verdict(sample_results(), twin) == "0 same");
}

}  // namespace
}  // namespace gpuduel
