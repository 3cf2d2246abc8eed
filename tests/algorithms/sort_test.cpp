#include <gpuduel/algorithms/sort.hpp>
#include <gpuduel/check.hpp>
#include <gpuduel/conformance.hpp>
#include <gpuduel/contract.hpp>
#include <gpuduel/testing.hpp>

#include <algorithm>
#include <bit>
#include <numeric>

#include "algorithms/sort/buckets.hpp"

namespace gpuduel {
namespace {

using Words = std::vector<std::uint32_t>;

Words bits_of(const AnyArray& values) {
  Words words(values.size());
  std::ranges::copy(values.bytes(), std::as_writable_bytes(std::span(words)).begin());
  return words;
}

Array<float> floats_with_bits(const Words& words) {
  std::vector<float> floats;
  for (const std::uint32_t word : words) floats.push_back(std::bit_cast<float>(word));
  return floats;
}

GPUDUEL_VARIANT_TEST(Sort, "a few integers", "") {
  CHECK(bits_of(variant.run({.keys = Array<std::uint32_t>{7, 4294967295U, 0, 2147483648U, 7}}).keys) ==
        Words{0, 7, 7, 2147483648U, 4294967295U});
  if (variant.info.backend == "peer") return;
  const Sort::Output output = variant.run({.keys = Array<std::int32_t>{5, -3, 5, -2147483647, 0}});
  CHECK(output.keys.as<std::int32_t>().to_vector() == std::vector{-2147483647, -3, 0, 5, 5});
  CHECK_FALSE(output.indices);
}

GPUDUEL_VARIANT_TEST(Sort, "NaNs come last and zeros tie, and both keep their order and their bits", "") {
  if (variant.info.id() == "peer/cub") testing::skip("this peer sorts no NaNs");
  // 2, NaN, -inf, -NaN, inf, 1.
  const Array<float> odd =
      floats_with_bits({0x40000000, 0x7fc00123, 0xff800000, 0xff800001, 0x7f800000, 0x3f800000});
  CHECK(bits_of(variant.run({.keys = odd}).keys) ==
        Words{0xff800000, 0x3f800000, 0x40000000, 0x7f800000, 0x7fc00123, 0xff800001});

  const Sort::Output zeros =
      variant.run({.keys = Array<float>{0.0F, -0.0F, -1, 0.0F, -0.0F}, .indices = true});
  CHECK(zeros.indices.value().to_vector() == Words{2, 0, 1, 3, 4});
  CHECK(bits_of(zeros.keys) == Words{0xbf800000, 0, 0x80000000, 0, 0x80000000});

  CHECK(bits_of(variant.run({.keys = floats_with_bits({2, 0, 1, 0x80000001})}).keys) ==
        Words{0x80000001, 0, 1, 2});
}

GPUDUEL_VARIANT_TEST(Sort, "more than 2^24 keys keep their indices", "[large]") {
  // Falling pairs of equal keys, so that the answer is known without sorting.
  constexpr std::uint32_t count = (1U << 24) + 42;
  Words keys(count);
  Words indices(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    keys[i] = (count - 1 - i) / 2 * 511;
    indices[i] = (count - 1 - i) ^ 1;
  }
  const Sort::Output output = variant.run({.keys = Array<std::uint32_t>(keys), .indices = true});
  std::ranges::reverse(keys);
  CHECK(std::ranges::equal(output.keys.as<std::uint32_t>(), keys));
  CHECK(std::ranges::equal(output.indices.value(), indices));
}

GPUDUEL_VARIANT_TEST(Sort, "the sunspot years in order", "[data]") {
  const AnyArray activity =
      read_array(testing::data_file("sunspots.csv"), {.form = Form::list, .columns = {"SUNACTIVITY"}});
  const Sort::Output output = variant.run({.keys = activity, .indices = true});
  CHECK(output.indices.value()[0] == 11);  // The first of three years without spots.
  CHECK(output.indices.value()[activity.size() - 1] == 257);
  CHECK(to_double(output.keys.at(activity.size() / 2)) == 40);
}

Sort::Input generated(const Case& recipe) {
  return std::any_cast<Sort::Input>(Sort::contract().make_input(recipe));
}

/// Sorts once under an observer, and checks the result.
void watch(const char* backend, const char* variant, const Case& recipe, Observer observer) {
  const Sort::Input input = generated(recipe);
  Run run = testing::backend(backend).prepare<Sort>(input, variant);
  run.upload(input);
  run.observe(std::move(observer));
  run.compute();
  CHECK(check<Sort>(input, run.download<Sort>()).ok());
}

Index largest_bucket_of(const char* backend, const char* variant, const Case& recipe) {
  Index largest = 0;
  watch(backend, variant, recipe, [&](const Dispatch& dispatch) {
    for (const DeviceArray* array : dispatch.written) {
      if (array->info().name == "bucket starts") largest = largest_bucket(bits_of(array->download()));
    }
  });
  return largest;
}

/// Bad splitters or pivots still sort, so only these checks would notice them.
void check_even_splits(const char* backend) {
  constexpr Index count = 8192;
  constexpr Index mean = count / bucket_count;
  for (const char* pattern : {"uniform", "sorted", "constant"}) {
    CAPTURE(pattern);
    const Case recipe{.size = std::to_string(count), .pattern = pattern, .type = ElementType::i32};
    // With one pick for each bucket, the largest has about log(256) times the mean.
    const Index by_sample = largest_bucket_of(backend, "sample", recipe);
    CHECK((by_sample >= mean && by_sample < 10 * mean));

    // No edge of a bin can part equal keys.
    const Index by_histogram = largest_bucket_of(backend, "hybrid", recipe);
    CHECK((recipe.pattern == "constant" ? by_histogram == count
                                        : by_histogram >= mean && by_histogram < 2 * mean));

    int rounds = 0;
    watch(backend, "quick", recipe, [&](const Dispatch& dispatch) {
      if (dispatch.program.find("flag_lesser") != std::string_view::npos) ++rounds;
    });
    CHECK((rounds >= 13 && rounds <= 3 * 13));
  }
}

GPUDUEL_TEST("sort: GL's splitters and pivots divide the keys evenly", "[sort][gl]") {
  check_even_splits("gl");
}
GPUDUEL_TEST("sort: the simulator's splitters and pivots divide the keys evenly", "[sort][cuda-sim]") {
  check_even_splits("cuda-sim");
}
GPUDUEL_TEST("sort: a GPU's splitters and pivots divide the keys evenly", "[sort][cuda]") {
  check_even_splits("cuda");
}

GPUDUEL_TEST("sort: the sample sort merges the tiles of a bucket", "[sort][cuda-sim]") {
  CHECK(largest_bucket_of("cuda-sim", "sample", {.size = "400009", .type = ElementType::u32}) > 2048);
}

/// Most conformance cases are short enough to be ranked or merged, and never reach the radix sort's sweeps.
void check_sweeps(const char* backend, Index count) {
  std::vector<Case> cases = testing::conformance_cases(Sort::contract(), testing::Sizes::normal);
  for (Case& recipe : cases) recipe.size = std::to_string(count += 7);
  const Variant tuned = testing::registry().variant("sort", backend);
  const auto result =
      testing::check_conformance(testing::registry(), testing::backend(backend), tuned, cases);
  CAPTURE(result.failures);
  CHECK(result.failures.empty());
  CHECK(result.passed == std::ssize(cases));

  int sweeps = 0;
  watch(backend, "tuned", cases.front(), [&](const Dispatch& dispatch) {
    if (dispatch.program.find("sweep") != std::string_view::npos) ++sweeps;
  });
  CHECK(sweeps == 4);
}

GPUDUEL_TEST("sort: the simulator's sweeps take every type and pattern", "[sort][cuda-sim]") {
  check_sweeps("cuda-sim", 6200);
}
GPUDUEL_TEST("sort: a GPU's sweeps take every type and pattern", "[sort][cuda]") {
  check_sweeps("cuda", 60000);
}

GPUDUEL_TEST("sort: a long list with indices is swept in large tiles", "[sort][cuda-sim]") {
  constexpr Index count = 200003;
  constexpr Index rows_of_a_thread = 44;
  Index threads = 0;
  const Case recipe{.size = std::to_string(count), .pattern = "special", .options = {{"indices", "true"}}};
  watch("cuda-sim", "tuned", recipe, [&](const Dispatch& dispatch) { threads = dispatch.extent[0]; });
  CHECK(threads == round_up(ceil_div(count, rows_of_a_thread), 256));
}

TEST_CASE("sort: the reference merges its runs", "[sort]") {
  const Algorithm sort = Sort::contract();
  const std::any input = sort.make_input(
      {.size = "200003", .pattern = "signed", .type = ElementType::i32, .options = {{"indices", "true"}}});
  const Array<std::int32_t> keys = std::any_cast<Sort::Input>(input).keys.as<std::int32_t>();
  Words expected(keys.size());
  std::iota(expected.begin(), expected.end(), 0);
  std::ranges::sort(expected, {}, [&](std::uint32_t index) { return std::pair(keys[index], index); });
  CHECK(std::ranges::equal(std::any_cast<Sort::Output>(sort.run_reference(input)).indices.value(), expected));
}

GPUDUEL_TEST("the bitonic sort lists all its shaders, and no other variant's", "[sort]") {
  std::vector<std::string> shaders = testing::registry().variant("sort", "gl/textbook").sources;
  std::erase_if(shaders, [](const std::string& path) { return !path.starts_with("shaders/sort/"); });
  CHECK(shaders == std::vector<std::string>{"shaders/sort/bitonic.frag", "shaders/sort/places.frag",
                                            "shaders/sort/gather.frag"});
}

}  // namespace
}  // namespace gpuduel
