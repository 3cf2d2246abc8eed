// What reaches the terminal, and how soon.
#include <tuple>

#include "core/planted.hpp"
#include "core/replay.hpp"
#include "formats/text/json_field.hpp"
#include "support/command.hpp"
#include "support/sample_results.hpp"
#include "support/temporary_folder.hpp"

namespace gpuduel {
namespace {

using testing::command;
using testing::contains;
using testing::Outcome;
using Texts = std::vector<std::string>;

/// Clears the screen, in its 7-bit and its 8-bit form, rings, and returns to the start of the line.
const std::string hostile =
    "a\033[2J\xC2\x9B"
    "2J\a\rb";

bool steers_a_terminal(const std::string& text) {
  return text.find_first_of("\033\x9B\a\r") != std::string::npos;
}

TEST_CASE("no command lets a user's escape codes through", "[terminal]") {
  const testing::TemporaryFolder folder;
  const std::string table = folder.write(hostile + ".csv", "1\n2\n");
  Results results = testing::sample_results(hostile);
  results.is_complete = false;
  results.comparisons[0].workload.files = results.comparisons[0].workload.arguments = {hostile};
  const std::string saved = folder.write(hostile + ".json", to_json(results));
  const std::string other = folder.write("other.json", to_json(testing::sample_results()));

  const Texts commands{hostile,
                       "run " + hostile,
                       "run negate " + hostile,
                       "run negate --pattern " + hostile,
                       "run negate " + table + " --columns " + hostile,
                       "trace negate --on " + hostile,
                       "compare negate " + table + " --on cuda/one-bit",
                       "report " + saved + " -o " + hostile,
                       "diff " + other + " " + saved,
                       "lab check " + hostile};
  for (const std::string& words : commands) {
    INFO(shell_command({words}));
    const Outcome outcome = command(words, planted::registry());
    CHECK_THAT(outcome.out + outcome.err, contains("2J"));
    CHECK_FALSE(steers_a_terminal(outcome.out + outcome.err));
  }

  // JSON and replay commands spell the codes out, so that they still name the file.
  const std::string json = command("diff " + saved + " " + saved + " --json").out;
  CHECK_FALSE(steers_a_terminal(json + to_json(results)));
  CHECK(formats::JsonField::parse(json, "diff")["changes"].items().at(0)["arguments"].as<Texts>() ==
        Texts{hostile});
  CHECK(shell_command({"é 1", "a\033'1\n"}) == R"('é 1' $'a\033\0471\012')");
}

TEST_CASE("with no algorithm, compare shows only its failures and its summary", "[terminal]") {
  const std::string words = "compare --on gl,cuda/one-bit,cuda/throws --budget 0";
  const Outcome brief = command(words, planted::registry());
  CHECK(brief.code == 1);
  CHECK_THAT(brief.out, contains("cuda/one-bit  DIFFERS") && contains("--on cuda/throws") &&
                            contains("1 equal to the reference, 2 different or failed") &&
                            contains("--verbose") && !contains("gl/tuned"));
  for (const char* const more : {" --verbose", " negate"})
    CHECK_THAT(command(words + more, planted::registry()).out,
               contains("gl/tuned") && !contains("--verbose"));
}

struct Spin {
  static constexpr std::string_view name = "spin";
  struct Input {
    Array<float> values;
    int turns = 1;
  };
  using Output = Input;
};

TEST_CASE("a bad option is refused before anything is generated", "[terminal]") {
  int generated = 0;
  Registry registry;
  registry.add(define<Spin>({.inputs = {input("values", &Spin::Input::values)},
                             .options = {option("turns", &Spin::Input::turns, "")},
                             .outputs = {output("values", &Spin::Output::values)},
                             .presets = {.quick = {.size = "8"}}},
                            {.generate = [&](Spin::Input&, const Recipe&) { ++generated; },
                             .reference = [](const Spin::Input& given) { return given; },
                             .work = [](const Spin::Input&) { return Work{}; },
                             .validate_options =
                                 [](const Spin::Input& given) {
                                   if (given.turns < 1) throw InputError("--turns must be at least 1");
                                 }}));
  for (const char* const words :
       {"run spin --turns 0", "trace spin --on cpu --turns 0", "compare spin --turns 1,0",
        "compare spin --pattern uniform,odd", "compare spin --budget -1", "compare spin --on gpu",
        "compare spin --html r.csv", "run spin -o r.pdf", "trace spin --on cpu -o /dev/null"}) {
    INFO(words);
    CHECK(command(words, registry).code == 2);
    CHECK(generated == 0);
  }
  CHECK(command("compare spin --turns 1,2 --budget 0", registry).code == 0);
  CHECK(generated == 2);
}

TEST_CASE("no built-in algorithm waits for its input to refuse an option", "[terminal]") {
  for (const auto& builtin : testing::registry().algorithms()) {
    if (!builtin->generate) continue;  // It validates shapes, before any value is made.
    Algorithm algorithm = *builtin;
    bool has_generated = false;
    algorithm.generate = [&](std::any& input, const Recipe& recipe) {
      builtin->generate(input, recipe);
      has_generated = true;
    };
    for (const Option& option : algorithm.options) {
      for (const char* const value : {"0", "-1", "nan", "1,1,0,0"}) {
        has_generated = false;
        try {
          std::ignore =
              algorithm.make_input({.size = algorithm.presets.quick.size, .options = {{option.name, value}}});
        } catch (const InputError& error) {
          INFO(algorithm.name << " --" << option.name << " " << value << ": " << error.what());
          CHECK_FALSE(has_generated);
        }
      }
    }
  }
}

}  // namespace
}  // namespace gpuduel
