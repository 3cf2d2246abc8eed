#include "commands/input_request.hpp"

#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/words.hpp"

namespace gpuduel::app {
namespace {

/// The algorithm decides which options there are, so it has to be found before parsing.
const Algorithm* find_algorithm(const Invocation& invocation, const std::string& command) {
  const std::vector<std::string>& words = invocation.words;
  if (words.size() < 3 || words[1] != command) return nullptr;
  if (!words[2].starts_with('-')) return invocation.registry.algorithm(words[2]).get();
  for (auto word = words.begin() + 2; word != words.end(); ++word) {
    for (const auto& algorithm : invocation.registry.algorithms()) {
      if (!word->empty() && (algorithm->name == *word || algorithm->other_spelling == *word))
        return algorithm.get();
    }
  }
  return nullptr;
}

void declare_options(const Syntax& command, const Algorithm& algorithm, InputRequest& input) {
  for (const Option& option : algorithm.options) {
    if (option.name == "seed") continue;  // It shares the generator's.
    const std::string name = "--" + option.name;
    if (option.is_flag) {
      command.flag(name, option.help, [&] { input.options[option.name] = "true"; });
      continue;
    }
    const std::string fallback = option.get(algorithm.default_input);
    command.text({name, option.choices.empty() ? "VALUE" : fmt::format("{}", fmt::join(option.choices, "|")),
                  fallback.empty() ? option.help : fmt::format("{} (default {})", option.help, fallback)},
                 [&](const std::string& text) { input.options[option.name] = text; });
  }
  for (const InputField& field : algorithm.inputs) {
    if (field.option_help.empty()) continue;
    command.text({"--" + field.name, "FILE", field.option_help},
                 [&](const std::string& path) { input.named_files[field.name] = path; });
  }
}

void declare_recipe(const Syntax& command, const Algorithm* algorithm, InputRequest& input) {
  command.text(
      {"--size", "SIZE", algorithm != nullptr ? algorithm->size_help + "; 2^k works too" : "N, 2^k or WxH"},
      [&](const std::string& text) { input.size = text; });
  command.text({"--pattern", "NAME", "What to generate"},
               [&](const std::string& text) { input.pattern = text; });
  command.text({"--seed", "N", "Of all random numbers (default 1)"},
               [&](const std::string& text) { from_text(text, input.seed); });
  command.text({"--type", "f32|i32|u32", "Of the values (default: what the file suggests)"},
               [&](const std::string& text) {
                 input.type = std::array{ElementType::f32, ElementType::i32, ElementType::u32}.at(
                     position_of(text, {"f32", "i32", "u32"}));
               });
  command.text({"--columns", "A,B", "Of a table: names, or numbers from 1"},
               [&](const std::string& text) { input.columns = split(text, ','); });
  command.flag("--skip-missing", "Drop the rows of a table that lack a value", input.skip_missing);
  for (const bool has_header : {true, false}) {
    command.flag(has_header ? "--header" : "--no-header",
                 has_header ? "A table has a line of names, even if they are numbers"
                            : "Every line of a table is data",
                 [&input, has_header] {
                   if (input.header == !has_header)
                     throw InputError("give --header or --no-header, not both");
                   input.header = has_header;
                 });
  }
}

std::string help_footer(const Registry& registry, const Algorithm* algorithm, const std::string& command) {
  std::vector<std::string> names;
  if (algorithm == nullptr) {
    for (const auto& each : registry.algorithms()) names.push_back(each->name);
    return fmt::format("Algorithms: {}\n`gpuduel {} ALGORITHM --help` shows an algorithm's own options.",
                       fmt::join(names, ", "), command);
  }
  std::vector<std::string> outputs;
  outputs.reserve(algorithm->outputs.size());
  for (const OutputField& field : algorithm->outputs) outputs.push_back(field.name);
  for (const Variant& variant : registry.variants(algorithm->name)) names.push_back(variant.id());
  return fmt::format("{}: {}\nOutputs: {}\nPatterns: {}\nVariants: {}", algorithm->name, algorithm->summary,
                     fmt::join(outputs, ", "), fmt::join(algorithm->patterns, ", "), fmt::join(names, ", "));
}

}  // namespace

void declare_input(const Syntax& command, const Invocation& invocation, InputRequest& input, Need algorithm) {
  const Algorithm* const named = find_algorithm(invocation, command.name());
  command.word("ALGORITHM", "One of those below", input.algorithm, algorithm);
  command.words(
      "FILE",
      "CSV, .npy, .npz, PNG, JPEG, PGM, OBJ, PLY, TSPLIB, Matrix Market, DIMACS or a list of edges, also as "
      ".gz; - is standard input. With none, the input is generated",
      input.files, Need::optional);
  command.footer(help_footer(invocation.registry, named, command.name()));
  if (named != nullptr) declare_options(command.under("Options of " + named->name), *named, input);
  declare_recipe(command.under("The input"), named, input);
}

void declare_device(const Syntax& command, OpenOptions& open) {
  command.text({"--device", "WHICH", "A GPU's number, or a part of its name"}, open.device);
}

}  // namespace gpuduel::app
