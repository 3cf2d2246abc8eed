#include <gpuduel/check.hpp>
#include <gpuduel/conformance.hpp>
#include <gpuduel/files.hpp>
#include <gpuduel/testing.hpp>

#include <algorithm>
#include <bit>

#include "formats/text/json_field.hpp"
#include "support/command.hpp"
#include "support/temporary_folder.hpp"
#include "trace/trace_pictures.hpp"
#include "trace/trace_text.hpp"

namespace gpuduel::testing {
namespace {

using formats::JsonField;

constexpr std::string_view lecture = "5 2 -3 1 1 8 2 6\n";

/// All but the first line, which names the device.
std::string trace_of(const std::string& algorithm, std::string_view file, const std::string& options) {
  const TemporaryFolder folder;
  const Outcome outcome = command("trace " + algorithm + " " + folder.write("in.txt", file) + " " + options);
  INFO(outcome.err);
  REQUIRE(outcome.code == 0);
  return outcome.out.substr(outcome.out.find('\n') + 1);
}

GPUDUEL_TEST("tracing the lecture's sum shows each level of its tree", "[trace][gl]") {
  backend("gl");
  CHECK(trace_of("reduce", lecture, "--on gl/textbook") == R"(0. upload
    values (8 i32): 5 2 -3 1 1 8 2 6
1. reduce/pairs.frag, size 4
    partials (4 i64): 7 -2 9 8
2. reduce/pairs.frag, size 2
    partials (2 i64): 5 17
3. reduce/pairs.frag, size 1
    value (1 i64): 22
After 3 passes
    value (i64): 22
)");
  // Four values a texel.
  CHECK_THAT(trace_of("reduce", lecture, "--on gl/tuned"), contains("values (8 i32): 5 2 -3 1 1 8 2 6\n"));
  CHECK_THAT(trace_of("histogram", "0 1 1 3\n", "--bins 4 --on gl/textbook"),
             contains(". fill, size 4\n") && contains("): 0 0 0 0\n") && contains("): 1 2 0 1\n"));
}

void check_launches(const std::string& name) {
  backend(name);
  const std::string on = "--on " + name + "/textbook";
  CHECK_THAT(trace_of("reduce", lecture, on),
             contains("1. reduce_pairs") && contains(", size 256\n    partials (4 i64): 7 -2 9 8\n") &&
                 contains("partials (2 i64): 5 17\n") && contains("value (1 i64): 22\n"));
  CHECK_THAT(
      trace_of("histogram", "0 1 1 3\n", "--bins 4 " + on),
      contains(". fill, size 4\n    counts (4 u32): 0 0 0 0\n") && contains("counts (4 u32): 1 2 0 1\n"));
  CHECK_THAT(trace_of("heat", "1 2\n3 4\n", "--steps 0 " + on),
             contains("1. copy, size 4\n    grid (2x2 f32):\n      [0]  1  2\n      [1]  3  4\n"));
}

GPUDUEL_TEST("a trace shows simulated launches, fills and copies", "[trace][cuda-sim]") {
  check_launches("cuda-sim");
}
GPUDUEL_TEST("a trace shows a GPU's launches, fills and copies", "[trace][cuda]") { check_launches("cuda"); }

GPUDUEL_TEST("a trace finds what a library's call wrote", "[trace][peer]") {
  backend("peer");
  const std::string text = trace_of("sort", "5 2 8 1\n", "--type u32 --on peer/cub");
  CHECK_THAT(text.substr(0, text.find("After 1 pass\n")), contains("(4 u32): 1 2 5 8\n"));
  CHECK_THAT(text, contains("After 1 pass\n"));
}

TEST_CASE("a long array is cut to what is new in it", "[trace]") {
  std::vector<std::int32_t> values(1000, std::bit_cast<std::int32_t>(poison_word));
  const Array<std::int32_t> before(values);
  values[500] = 7;
  values[505] = -1;
  app::Snapshot array{.name = "a", .values = Array<std::int32_t>(values), .before = before};
  CHECK(app::as_text(array, false) == R"(    a (1000 i32):
        ...
      [496]  .   .  .  .  7  .  .  .
      [504]  .  -1  .  .  .  .  .  .
        ...
)");
  CHECK(std::ranges::count(app::as_text(array, true), '\n') == 1 + 1000 / 8);

  array.values = array.values.reshaped({20, 50});
  CHECK(app::as_text(array, false) == R"(    a (50x20 i32):
            [0]  [1]  [2]  [3]  [4]  [5]
       ...
      [10]    7    .    .    .    .   -1  ...
       ...
)");

  array.before = array.values;
  CHECK(app::as_text(app::TracedPass{.number = 2, .program = "p", .size = {8, 4, 1}, .arrays = {array}},
                     false) == "2. p, size 8x4\n    as before: a\n");
}

TEST_CASE("a trace as JSON has the chosen passes with every value", "[trace]") {
  const TemporaryFolder folder;
  const Outcome outcome = command("trace reduce " + folder.write("in.txt", lecture) +
                                  " --on cuda-sim/textbook --passes 2..2 --json");
  CHECK_THAT(outcome.out,
             contains(R"("size": [256, 1, 1], "arrays": [{"name": "partials", "type": "i64", "shape": [2], )"
                      R"("values": [5, 17]}])"));
  const JsonField json = JsonField::parse(outcome.out, "trace");
  CHECK(json["pass_count"].as<int>() == 3);
  CHECK(json["passes"].items().size() == 2);
  CHECK(json["outputs"]["value"].as<int>() == 22);
  CHECK(outcome.err.ends_with("gpuduel: the trace stops at pass 2 of 3; --passes 3..3 goes on\n"));

  const app::Snapshot half_written{.name = "\"", .values = Array<std::uint32_t>{1, poison_word}};
  CHECK_THAT(app::as_json({.arrays = {half_written}}), contains(R"("name": "\"")") && contains("[1, null]"));
}

TEST_CASE("a trace keeps within bounds", "[trace]") {
  const Outcome many = command("trace heat --size 2 --steps 3000 --on cuda-sim/textbook");
  CHECK_THAT(many.out, contains("\n200. ") && !contains("\n201. ") && contains("After 3000 passes"));
  CHECK_THAT(many.err, contains("--passes 201..3000"));
  CHECK_THAT(command("trace reduce --size 4 --on cuda-sim --passes 9..9").err,
             contains("after the last pass"));
  CHECK_THAT(command("trace reduce --size 4 --on cpu").err, contains("no pass"));

  const std::map<std::string, std::string> causes{
      {"reduce --size 2^31 --on cuda-sim", "1048576 values, not 2^31"},
      {"heat --size 1025 --on cuda-sim", "not 1050625"},
      {"voronoi --size 2 --grid 8192x4100 --on cuda-sim/textbook", "up to 256 MiB"},
      {"reduce", "--on"},
      {"reduce --on cpu --passes 5", "--passes: '5'"},
      {"reduce --on cpu --passes 0..5", "--passes"},
      {"reduce --on cpu --passes 5..4", "--passes"}};
  for (const auto& [words, cause] : causes) {
    const Outcome outcome = command("trace " + words);
    CHECK(outcome.code == 2);
    CHECK(outcome.out.empty());
    CHECK_THAT(outcome.err, contains(cause));
  }
}

TEST_CASE("a trace's pictures go to a folder of their own", "[trace]") {
  const TemporaryFolder folder;
  const std::string words = "trace reduce " + folder.write("in.txt", lecture) + " --on cuda-sim/textbook -o ";
  REQUIRE(command(words + folder.path("new/pictures")).code == 0);
  const Array<float> picture = read_array<float>(folder.path("new/pictures/0001-partials.png"));
  REQUIRE(picture.shape() == Shape{64, 256});
  // The cells of 7 -2 9 8, from the darkest to the lightest.
  CHECK(std::ranges::is_sorted(std::vector{picture(0, 64), picture(0, 0), picture(0, 192), picture(0, 128)},
                               std::less_equal<>()));

  CHECK_THAT(command(words + folder.root()).err, contains("name a new or empty folder"));
  CHECK_THAT(command(words + folder.path("in.txt")).err, contains("cannot be a folder"));
  CHECK(folder.read("in.txt") == lecture);
  CHECK(folder.file_count() == 2);
}

TEST_CASE("a refused trace leaves no new folder, and removes no old one", "[trace]") {
  const TemporaryFolder folder;
  const std::string words = "trace reduce " + folder.path("absent.txt") + " --on cuda-sim/textbook -o ";
  for (const std::string& path : {folder.path("new/pictures/"), folder.root()}) {
    CHECK(command(words + path).code == 2);
    CHECK(folder.file_count() == 0);
  }
}

/// The first of the conformance cases that needs some work, and that a peer does not decline.
std::any small_input(const Backend& opened, const Algorithm& algorithm, const Variant& variant) {
  for (const Case& candidate : conformance_cases(algorithm, Sizes::normal)) {
    if (element_count(parse_size(candidate.size)) < 5) continue;
    std::any input = algorithm.make_input(candidate);
    try {
      opened.prepare(algorithm.name, input, variant.name).upload(input);
      return input;
    } catch (const Unsupported&) {
      if (!registry().backend(variant.backend).is_peer) throw;
    }
  }
  throw std::logic_error("no case suits " + variant.id());
}

void check_tracing(const Backend& opened, const Algorithm& algorithm, const Variant& variant) {
  INFO(algorithm.name + " " + variant.id());
  const std::any input = small_input(opened, algorithm, variant);
  Run plain = opened.prepare(algorithm.name, input, variant.name);
  plain.upload(input);
  const Index before = plain.workspace().dispatch_count();
  plain.compute();

  const TemporaryFolder folder;
  const app::TracePictures pictures(folder.root());
  bool has_shown_work = false;
  const app::TraceEnd end = app::trace(
      opened.prepare(algorithm.name, input, variant.name), input, {}, [&](const app::TracedPass& pass) {
        INFO(app::as_text(pass, false));
        CHECK((pass.number == 0 || !pass.arrays.empty()));
        has_shown_work |= pass.number > 0 && std::ranges::any_of(pass.arrays, &app::Snapshot::has_changed);
        // Reports show a variant's sources, so these must hold every shader that it draws with.
        if (variant.backend == "gl" && pass.program.find('/') != std::string::npos)
          CHECK(std::ranges::count(variant.sources, "shaders/" + pass.program) == 1);
        if (pass.number > 2) return;
        CHECK(JsonField::parse(app::as_json(pass), "pass")["arrays"].items().size() == pass.arrays.size());
        pictures.save(pass);
      });
  CHECK(has_shown_work);
  CHECK(end.pass_count == plain.workspace().dispatch_count() - before);
  const Verdict verdict = compare_outputs(algorithm, plain.download(), end.output);
  INFO(verdict.describe());
  CHECK(verdict.ok());
}

void check_every_variant(const std::string& name) {
  const Backend& opened = backend(name);
  const bool is_simulated = opened.device().info().kind == DeviceKind::simulator;
  for (const auto& algorithm : registry().algorithms()) {
    for (const Variant& variant : registry().variants(algorithm->name)) {
      if (variant.backend == name && (variant.needs_device.empty() || !is_simulated))
        check_tracing(opened, *algorithm, variant);
    }
  }
}

GPUDUEL_TEST("tracing changes no result on gl", "[trace][gl]") { check_every_variant("gl"); }
GPUDUEL_TEST("tracing changes no result on cuda", "[trace][cuda]") { check_every_variant("cuda"); }
GPUDUEL_TEST("tracing changes no result on cuda-sim", "[trace][cuda-sim]") {
  check_every_variant("cuda-sim");
}
GPUDUEL_TEST("tracing changes no result on peer", "[trace][peer]") { check_every_variant("peer"); }

}  // namespace
}  // namespace gpuduel::testing
