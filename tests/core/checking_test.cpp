#include <gpuduel/conformance.hpp>
#include <gpuduel/reference.hpp>
#include <gpuduel/testing.hpp>

#include <bit>
#include <cmath>
#include <thread>

#include "compare/timing.hpp"
#include "compare/variant_runner.hpp"
#include "core/planted.hpp"
#include "results/analysis.hpp"

namespace gpuduel {
namespace {

using planted::Negate;
using testing::contains;

testing::Conformance conformance_of(const std::string& name) {
  const Registry registry = planted::registry();
  return testing::check_conformance(registry, registry.open("cuda"),
                                    registry.variant("negate", "cuda/" + name),
                                    conformance_cases(*registry.algorithm("negate"), testing::Sizes::normal));
}

TEST_CASE("conformance passes a right variant and fails each planted one", "[checking]") {
  CHECK(conformance_of("tuned").passed == 2);
  const std::map<std::string, std::string> symptoms{{"one-bit", "values[16]"},
                                                    {"skips-last", "got nan (0xffdead7f)"},
                                                    {"gives-nan", "got nan"},
                                                    {"keeps-first-answer", "second input"},
                                                    {"spoils-input", "does not repeat"},
                                                    {"too-short", "shape (32)"},
                                                    {"throws", "caught fire"},
                                                    {"declines", "declined a valid input"},
                                                    {"peeks", "prepare cannot see"},
                                                    {"allocates-late", "only while it is being prepared"}};
  for (const auto& [name, symptom] : symptoms) {
    INFO(name);
    const testing::Conformance result = conformance_of(name);
    CHECK(result.passed == 0);
    REQUIRE(result.failures.size() == 2);
    CHECK_THAT(result.failures.back(), contains(symptom) && contains("--size 33 --on cuda/" + name));
  }
}

TEST_CASE("identical: computed values may differ in zeros and NaNs but moved ones may not", "[checking]") {
  const auto same = [](float a, float b, Origin origin) {
    return compare_identical("x", Array<float>{a}, Array<float>{b}, origin).ok();
  };
  const FloatMode callers(Subnormals::flush);
  const auto other_nan = std::bit_cast<float>(0xffc00001U);
  CHECK(same(0.0F, -0.0F, Origin::computed));
  CHECK(same(NAN, other_nan, Origin::computed));
  CHECK_FALSE(same(0.0F, -0.0F, Origin::moved));
  CHECK_FALSE(same(NAN, other_nan, Origin::moved));
  CHECK_FALSE(same(1, NAN, Origin::computed));
  CHECK_FALSE(same(0, std::bit_cast<float>(1U), Origin::computed));
  CHECK_FALSE(compare_identical("x", Array<float>{0}, Array<std::int32_t>{0}).ok());
}

TEST_CASE("within-bound: NaN and infinity pass only where they are expected", "[checking]") {
  const auto verdict = [](double expected, double bound, float got) {
    return compare_within("x", {expected}, {&bound, 1}, Array<float>{got});
  };
  CHECK(verdict(1, 0.5, 1.5F).ok());
  CHECK_FALSE(verdict(1, 0.5, 1.6F).ok());
  CHECK_FALSE(verdict(1, 0.5, NAN).ok());
  CHECK_FALSE(verdict(1, NAN, 1).ok());
  CHECK_FALSE(verdict(NAN, 0.5, 1).ok());
  CHECK_FALSE(verdict(HUGE_VAL, 0.5, -HUGE_VALF).ok());
  CHECK(verdict(NAN, 0, NAN).ok());
}

TEST_CASE("within-bound: a verdict says what its bounds cannot show", "[checking]") {
  const auto verdict = [](const std::vector<double>& expected, const std::vector<double>& bounds) {
    return compare_within("x", expected, bounds, Array<float>{1, 2});
  };
  CHECK(verdict({1, 2}, {1, 1}).describe() == "within-bound");
  CHECK(verdict({0, 0}, {1, 2}).describe() == "within-bound");
  CHECK(verdict({1, 2}, {1, 2}).describe() == "within-bound, but the bound would also admit zeros");

  const Verdict in_part = verdict({1, 7}, {0, HUGE_VAL});
  CHECK(in_part.ok());
  CHECK_THAT(in_part.describe(), contains("no bound applies to 1 of the values"));

  const Verdict unchecked = verdict({7, 7}, {HUGE_VAL, HUGE_VAL});
  CHECK_FALSE(unchecked.ok());
  CHECK_FALSE(unchecked.mismatch);
  CHECK_THAT(unchecked.describe(), contains("not checked: no bound applies"));
}

TEST_CASE("the reference flushes subnormals on every thread and restores the mode", "[checking]") {
  const volatile float smallest_normal = 0x1p-126F;
  std::vector<float> halves(64, 1);
  {
    const FloatMode mode(Subnormals::flush);
    parallel_for(64, 1 << 24, [&](Index begin, Index end) {
      std::fill(&halves[begin], &halves[end - 1] + 1, smallest_normal / 2);
    });
  }
  CHECK(halves == std::vector<float>(64, 0));
  CHECK(smallest_normal / 2 > 0);
}

TEST_CASE("a job takes its steps in order and only its own kind of input", "[checking]") {
  const Negate::Input input{{1, 2}};
  Run run = planted::registry().open("cuda").prepare<Negate>(input);
  CHECK_THROWS_WITH(run.compute(), "compute must follow upload");
  CHECK_THROWS_WITH(run.upload(Negate::Input{{1, 2, 3}}), contains("other shapes"));
  run.upload(input);
  CHECK_THROWS_WITH(run.download(), "download must follow compute");
  run.compute();
  CHECK(run.download<Negate>().values.to_vector() == std::vector<float>{-1, -2});
}

TEST_CASE("the interval of a median comes from ranks", "[measuring]") {
  const auto interval = [](int count) {
    std::vector<double> samples;
    for (int rank = count; rank > 0; --rank) samples.push_back(rank);
    const Timing timing = summarise_samples(samples);
    return std::vector{timing.low, timing.median, timing.high};
  };
  CHECK(interval(1) == std::vector<double>{1, 1, 1});
  CHECK(interval(6) == std::vector{1.0, 3.5, 6.0});
  CHECK(interval(9) == std::vector<double>{2, 5, 8});
  CHECK(interval(100) == std::vector{40.0, 50.5, 61.0});
  // By exact binomial sums. From 1,075 on, 2^-count is less than any double.
  CHECK(interval(1075) == std::vector<double>{505, 538, 571});
  CHECK(interval(20000) == std::vector{9861.0, 10000.5, 10140.0});
}

TEST_CASE("a device timer that the wall clock contradicts is not believed", "[measuring]") {
  const std::shared_ptr<Device> device = planted::pretend_gpu("", 0.01);
  int resets = 0;
  int runs = 0;
  const auto nap = [&] {
    ++runs;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  };
  const Measurement measured =
      measure(*device, {.reset = [&] { ++resets; }, .run = [&] { return device->time(nap); }}, 0);
  CHECK(measured.timer == Timer::wall_clock_overruling);
  CHECK(measured.timing.median >= 5);
  CHECK(resets == runs);
  CHECK(runs > std::ssize(measured.timing.samples));
}

TEST_CASE("the floor is the longer of moving and computing", "[measuring]") {
  const Ceilings ceilings{.read = 4000, .copy = 2000, .arithmetic = 1000};
  CHECK(floor_ms({.bytes_read = 8}, ceilings) == 2);
  CHECK(floor_ms({.bytes_read = 8, .bytes_written = 4}, ceilings) == 4);
  CHECK(floor_ms({.bytes_read = 20, .bytes_written = 4}, ceilings) == 6);
  CHECK(floor_ms({.bytes_read = 8, .operations = 7}, ceilings) == 7);
}

TEST_CASE("a reference that is too slow checks a part and the variants check each other", "[measuring]") {
  const Registry registry = planted::registry();
  const Algorithm& negate = *registry.algorithm("negate");
  VariantRunner runner(negate, negate.make_input({.size = "8"}), {}, 10);
  const auto judge = [&](const std::string& id) {
    const Variant variant = registry.variant("negate", id);
    const Backend backend = registry.open(variant.backend);
    return runner.run({{.backend = &backend, .variant = variant}}).front();
  };
  CHECK(judge("cpu").status == Status::skipped);
  CHECK(judge("cuda/gives-nan").status == Status::differs);
  CHECK_THAT(judge("gl").notes.at(0), contains("only a part"));
  CHECK_THAT(judge("cuda").notes.at(0), contains("all of it was checked against gl/tuned"));
  CHECK(judge("cuda/one-bit").status == Status::differs);
}

}  // namespace
}  // namespace gpuduel
