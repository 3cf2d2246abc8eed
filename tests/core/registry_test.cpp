#include <gpuduel/gpuduel.hpp>
#include <gpuduel/testing.hpp>

#include <algorithm>
#include <set>

#include "core/device_choice.hpp"
#include "core/replay.hpp"

namespace gpuduel {
namespace {

using testing::contains;

TEST_CASE("every algorithm has both forms on both sides and sound presets", "[registry]") {
  const Registry& registry = testing::registry();
  for (const auto& algorithm : registry.algorithms()) {
    INFO(algorithm->name);
    for (const char* id :
         {"cpu/reference", "gl/textbook", "gl/tuned", "cuda/textbook", "cuda/tuned", "cuda-sim/tuned"}) {
      CHECK(registry.variant(algorithm->name, id).id() == id);
    }
    for (const std::string& id : algorithm->presets.headline_variants) {
      if (!id.starts_with("peer/")) CHECK_NOTHROW(registry.variant(algorithm->name, id));
    }
    // What a result file records of the options must set them again.
    const Settings settings = algorithm->settings_of(algorithm->make_input(algorithm->presets.quick));
    CHECK(algorithm->settings_of(algorithm->input_with(settings)) == settings);
  }
}

GPUDUEL_TEST("the sources that variants name are in the program", "[registry]") {
  for (const auto& algorithm : testing::registry().algorithms()) {
    for (const Variant& variant : testing::registry().variants(algorithm->name)) {
      INFO(algorithm->name << " " << variant.id());
      CHECK(variant.sources.empty() == (variant.backend == "cpu"));
      for (const std::string& source : variant.sources) CHECK(testing::registry().source(source) != nullptr);
    }
  }
}

TEST_CASE("unknown and repeated names are errors", "[registry]") {
  Registry registry = builtin_registry();
  CHECK_THROWS_WITH(registry.algorithm("hat"), contains("choose from heat"));
  CHECK_THROWS_WITH(registry.variant("heat", "gl/fast"), contains("gl/textbook"));
  CHECK_THROWS_AS(open("vulkan"), InputError);
  CHECK_THROWS_WITH(registry.add(Heat::contract()), contains("twice"));
  CHECK_THROWS_WITH(registry.add(registry.variant("heat", "gl")), contains("twice"));
}

GPUDUEL_TEST("the typed interface works from two open backends", "[registry][gl]") {
  std::ignore = testing::backend("gl");
  const Heat::Input plate{.grid = {{2, 3}, {1, 2, 3, 4, 5, 6}}, .steps = 500};
  auto first = open("gl");
  auto second = open("gl");
  Run waiting = second.prepare<Heat>(plate, "textbook");
  waiting.upload(plate);
  CHECK(check<Heat>(plate, first.run<Heat>(plate)).ok());
  waiting.compute();
  CHECK(check<Heat>(plate, waiting.download<Heat>()).ok());
}

TEST_CASE("sizes are read exactly or refused", "[options]") {
  CHECK(parse_size("2^10x7x0") == std::vector<Index>{1024, 7, 0});
  for (const char* bad :
       {"", "x", "3x", "-1", "1.5", "2^", "2^32", "2^63", "2^999", "99999999999999999999", "1e3"}) {
    CHECK_THROWS_AS(parse_size(bad), InputError);
  }
  CHECK_THROWS_WITH(element_count({65537, 65537}), contains("4295098369"));
  CHECK_THROWS_AS(Array<float>({2, 2}, {1, 2, 3}), InputError);
  CHECK(AnyArray::from_scalar(Index{7}).at(0) == Scalar(Index{7}));
}

TEST_CASE("generators are pinned so that a replay means the same everywhere", "[options]") {
  // SplitMix64's first outputs from state 0, as its authors' code gives them.
  CHECK(random_bits(0, 0) == 0xe220a8397b1dcdafU);
  CHECK(random_bits(0, 1) == 0x6e789e6aa1b965f4U);
  const Array<float> sorted = generate_values({.pattern = "sorted"}, {1000}).as<float>();
  CHECK(std::ranges::is_sorted(sorted));
  std::set<std::string> distinct;
  for (const std::string& pattern : value_patterns()) {
    for (const std::uint64_t seed : {1, 2})
      distinct.insert(
          to_text(generate_values({.pattern = pattern, .seed = seed}, {99}).as<float>().to_vector()));
  }
  CHECK(distinct.size() == 2 * value_patterns().size());
}

TEST_CASE("a device is chosen by number or by name", "[options]") {
  CHECK(DeviceChoice("").matches(3, "any"));
  CHECK(DeviceChoice("1").matches(1, "H100"));
  CHECK_FALSE(DeviceChoice("1").matches(0, "H100"));
  CHECK(DeviceChoice("4090").matches(0, "GeForce RTX 4090"));
  CHECK(DeviceChoice("h100").matches(0, "NVIDIA H100"));
  CHECK(shell_command({"a b", "it's", "2^3", ""}) == R"('a b' 'it'\''s' 2^3 '')");
}

}  // namespace
}  // namespace gpuduel
