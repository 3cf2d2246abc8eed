// The ratios, marks and means that the terminal and the reports share.
#include <gpuduel/testing.hpp>

#include "results/analysis.hpp"
#include "results/ratio_wording.hpp"
#include "support/sample_results.hpp"
#include "terminal/summary_text.hpp"

namespace gpuduel {
namespace {

using testing::Approx;
using testing::contains;
using testing::sample_results;
using testing::timing_around;

/// Of the sample's large heat, where GL takes 240 ms, held CUDA 40 ms and CUDA 2 ms.
PairRatios tuned_ratios(const Results& results) {
  return ratios_of(Pairing::tuned, results.comparisons[1], results).value();
}

std::string model_text(const Results& results) {
  return text_of(tuned_ratios(results).model.value(), typeset_signs).value;
}

TEST_CASE("a ratio's interval takes the ends of both times the worst way", "[ratios]") {
  Results results = sample_results();
  const Estimate speed_up = tuned_ratios(results).speed_up;
  CHECK(speed_up.low == Approx(120 * 0.99 / 1.01));
  CHECK(speed_up.high == Approx(120 * 1.01 / 0.99));
  CHECK(text_of(speed_up, typeset_signs).margin == "±3%");
  CHECK(text_of(Estimate{2, 1.999, 2.007, true}, ascii_signs).margin == "+-0.4%");

  CHECK(tuned_ratios(results).with_transfers.value == Approx(248.0 / 10));
  CHECK(text_of(tuned_ratios(results).with_transfers, typeset_signs).margin.empty());
  for (Result& result : results.comparisons[1].results) {
    result.upload_samples = {4, 5, 6};
    result.download_samples = {3, 3, 3};
  }
  CHECK(tuned_ratios(results).with_transfers.has_interval);
  CHECK(tuned_ratios(results).with_transfers.high == Approx((242.4 + 9) / (1.98 + 7)));

  results.comparisons[1].results[4].compute = {2, 2, 2, {2}};
  CHECK_FALSE(tuned_ratios(results).speed_up.has_interval);
}

TEST_CASE("the model's factor is a range where its two estimates part", "[ratios]") {
  CHECK(model_text(sample_results()) == "6.00×");
  CHECK(model_text(testing::with_wide(sample_results(), 1.5)) == "1.50–6.00×");
  CHECK(model_text(testing::with_wide(sample_results(), 9)) == "6.00–9.00×");
  const Results close = testing::with_wide(sample_results(), 6.3);
  CHECK(model_text(close) == "6.15×");
  CHECK(tuned_ratios(close).model->least.low < 6);
  CHECK(tuned_ratios(close).model->most.high > 6.3);

  Results results = testing::with_wide(sample_results(), 1.5);
  CHECK(analyse(results.comparisons[1], results).speed_up->programming_model.value() == Approx(6));
  SECTION("unless gl-wide is wrong") { results.comparisons[1].results.back().status = Status::differs; }
  SECTION("or declined") { results.comparisons[1].results.back().status = Status::skipped; }
  SECTION("or ran on another card") { results.backends.back().device->uuid = "another"; }
  SECTION("or ran other shaders") { results.comparisons[1].results.back().variant = "gl-wide/textbook"; }
  CHECK(model_text(results) == "6.00×");
}

TEST_CASE("no speed-up is split at the write ceiling, or where launches are all the time", "[ratios]") {
  Results results = sample_results();
  Comparison& heat = results.comparisons[1];
  const double writing_ms = 1000 * heat.workload.work.bytes_written / 5e10;
  heat.results[2].compute = timing_around(1.3 * writing_ms);
  CHECK_FALSE(tuned_ratios(results).bottleneck);

  std::optional<Bottleneck> expected;
  SECTION("writes") {
    heat.results[2].compute = timing_around(1.2 * writing_ms);
    expected = Bottleneck::write_ceiling;
  }
  SECTION("launches or passes") {
    heat.results[GENERATE(2, 4)].dispatches = 2000;
    expected = Bottleneck::launch_overhead;
  }
  const PairRatios ratios = tuned_ratios(results);
  CHECK(ratios.bottleneck == expected);
  CHECK_FALSE(ratios.model);
  CHECK_FALSE(ratios.hardware);
  CHECK(analyse(heat, results).speed_up->hardware_share.value() == Approx(20));
  CHECK_THAT(app::summary_text(results), contains(std::string(explanation_of(*expected))));
}

TEST_CASE("a figure that looks impossible is explained, and no other", "[ratios]") {
  const Results results = sample_results();
  CHECK_THAT(explanation_of_hardware(Estimate{0.9}, results), contains("under 1"));
  CHECK_THAT(explanation_of_hardware(Estimate{33.1}, results), contains("above 132/4"));
  CHECK(explanation_of_hardware(Estimate{1}, results).empty());
  CHECK(explanation_of_hardware(Estimate{33}, results).empty());
  CHECK(explanation_of_share(1).empty());
  CHECK_FALSE(explanation_of_share(1.02).empty());
  // An H100's shaders add two lists of 2^26 floats in 4.774 ms, no slower than they copy one.
  const Ceilings gl{.read = 370.4e9, .copy = 112.44e9, .arithmetic = 1.84e12};
  CHECK(floor_ms({0x1p29, 0x1p28, 0x1p26}, gl) / 4.774 == Approx(1).epsilon(0.001));
}

TEST_CASE("algorithms that run the same code are one row of a mean", "[ratios]") {
  Results results = sample_results();
  results.comparisons.clear();
  for (const std::string name : {"heat", "width", "diameter", "annulus"}) {
    Comparison& comparison = results.comparisons.emplace_back(testing::sample_comparison(name, 1024, 2));
    if (name == "heat") continue;
    comparison.results[1].sources = {"engine.frag"};
    comparison.results[2].compute = timing_around(2.0 / 30);
    comparison.results[2].dispatches = 1;
  }
  std::vector<const Comparison*> all;
  all.reserve(results.comparisons.size());
  for (const Comparison& comparison : results.comparisons) all.push_back(&comparison);
  for (std::size_t index = 1; index < 4; ++index)
    results.comparisons[index].results[3].sources = {"engine.cu"};
  const MeanRatio mean = means_of(Pairing::tuned, mean_rows_of(all), results).speed_up.value();
  CHECK(mean.mean.value == Approx(2));
  CHECK(mean.rows == 2);
  CHECK(mean.shader_wins == 1);
  CHECK_THAT(app::summary_text(results), contains("width and 2 others") && contains("GL wins 1 of 2"));
}

TEST_CASE("the two ends of a mean range are of the same rows", "[ratios]") {
  Results results = testing::with_wide(sample_results(), 1.5);
  Comparison& transpose = results.comparisons[2];
  transpose.results.pop_back();
  transpose.results[2].compute = timing_around(1000);
  const PairMeans means = means_of(Pairing::tuned, {{&results.comparisons[1]}, {&transpose}}, results);
  CHECK(means.held->rows == 2);
  CHECK(means.model_rows == 1);
  CHECK(text_of(means.model.value(), typeset_signs).value == "1.50–6.00×");
}

TEST_CASE("the three kinds of equality are counted apart", "[ratios]") {
  Results results = sample_results();
  results.comparisons[0].results[1].status = Status::within_bound;
  results.comparisons[0].results[2].status = Status::within_bound;
  results.comparisons[1].results[1].status = Status::consistent;
  CHECK_THAT(app::summary_text(results),
             contains("12 equal to the reference") &&
                 contains("9 identical, 2 within a rounding bound, 1 statistically consistent"));
}

TEST_CASE("the summary says when caches were warm or samples few", "[ratios]") {
  Results results = sample_results();
  CHECK_THAT(app::summary_text(results), !contains("warm") && !contains("fewer than"));
  results.cache = Cache::warm;
  results.comparisons[0].results[1].compute.samples.resize(9);
  CHECK_THAT(app::summary_text(results), contains("left warm") && contains("fewer than 10 samples: 1 of 12"));
}

}  // namespace
}  // namespace gpuduel
