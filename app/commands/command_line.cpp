// From the words of a command line to a request. The only file that knows CLI11.
#include <gpuduel/commands.hpp>

#include <unistd.h>

#include <filesystem>
#include <iostream>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include "commands/requests.hpp"

#include "measuring/results.hpp"

namespace gpuduel {
namespace app {
namespace {

/// An option whose text goes to `take`, which may throw InputError.
CLI::Option* add_text(CLI::App& command, const std::string& name, const std::string& placeholder,
                      const std::string& help, const std::function<void(const std::string&)>& take) {
  const auto take_or_blame = [=](const std::string& text) {
    try {
      take(text);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", name, error.what()));
    }
  };
  return command.add_option_function<std::string>(name, take_or_blame, help)->type_name(placeholder);
}

/// An option that may be repeated, and takes one word each time.
CLI::Option* add_list(CLI::App& command, const std::string& name, const std::string& placeholder,
                      const std::string& help, std::vector<std::string>& words) {
  return command.add_option(name, words, help)->type_name(placeholder)->allow_extra_args(false);
}

void add_device(CLI::App& command, OpenOptions& open) {
  command.add_option("--device", open.device, "A GPU's number, or a part of its name")->type_name("WHICH");
}

void add_algorithm_options(CLI::App& command, const Algorithm& algorithm, InputRequest& input) {
  const std::string group = "Options of " + algorithm.name;
  for (const Option& option : algorithm.options) {
    if (option.name == "seed") continue;  // It shares the generator's.
    const std::string name = "--" + option.name;
    if (option.is_flag) {
      command.add_flag_callback(
                 name, [&] { input.options[option.name] = "true"; }, option.help)
          ->group(group);
      continue;
    }
    const std::string fallback = option.get(algorithm.default_input);
    const std::string placeholder =
        option.choices.empty() ? "VALUE" : fmt::format("{}", fmt::join(option.choices, "|"));
    add_text(command, name, placeholder,
             fallback.empty() ? option.help : fmt::format("{} (default {})", option.help, fallback),
             [&](const std::string& text) { input.options[option.name] = text; })
        ->group(group);
  }
  for (const InputField& field : algorithm.inputs) {
    if (field.option_help.empty()) continue;
    add_text(command, "--" + field.name, "FILE", field.option_help, [&](const std::string& path) {
      input.named_files[field.name] = path;
    })->group(group);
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

void add_input(CLI::App& command, const Registry& registry, const Algorithm* algorithm, InputRequest& input) {
  command.add_option("ALGORITHM", input.algorithm, "One of those below")->type_name("");
  command
      .add_option("FILE", input.files,
                  "PNG, PGM, .npy, CSV or TSPLIB; - is standard input. With none, the input is generated")
      ->type_name("");
  command.footer(help_footer(registry, algorithm, command.get_name()));
  if (algorithm != nullptr) add_algorithm_options(command, *algorithm, input);

  const std::string group = "The input";
  add_text(command, "--size", "SIZE",
           algorithm != nullptr ? algorithm->size_help + "; 2^k works too" : "N, 2^k or WxH",
           [&](const std::string& text) { input.size = text; })
      ->group(group);
  add_text(command, "--pattern", "NAME", "What to generate", [&](const std::string& text) {
    input.pattern = text;
  })->group(group);
  add_text(command, "--seed", "N", "Of all random numbers (default 1)", [&](const std::string& text) {
    from_text(text, input.seed);
  })->group(group);
  add_text(command, "--type", "f32|i32|u32", "Of the values (default: what the file suggests)",
           [&](const std::string& text) {
             input.type = std::array{ElementType::f32, ElementType::i32, ElementType::u32}.at(
                 position_of(text, {"f32", "i32", "u32"}));
           })
      ->group(group);
  add_text(command, "--columns", "A,B", "Of a table: names, or numbers from 1", [&](const std::string& text) {
    input.columns = split(text, ',');
  })->group(group);
  command.add_flag("--skip-missing", input.skip_missing, "Drop the rows of a table that lack a value")
      ->group(group);
}

/// The algorithm decides which options there are, so it has to be found before parsing.
const Algorithm* find_algorithm(const Registry& registry, const std::vector<std::string>& arguments) {
  if (arguments.size() < 2 || (arguments[0] != "run" && arguments[0] != "compare")) return nullptr;
  if (!arguments[1].starts_with('-')) return registry.algorithm(arguments[1]).get();
  for (const std::string& word : arguments) {
    for (const auto& algorithm : registry.algorithms()) {
      if (algorithm->name == word) return algorithm.get();
    }
  }
  return nullptr;
}

class Parser {
 public:
  Parser(const Registry& registry, const std::string& program, const std::vector<std::string>& arguments)
      : registry_(registry), arguments_(arguments) {
    compare_.command = arguments;
    compare_.command.insert(compare_.command.begin(), program);
    program_.name(program);
    program_.set_version_flag("--version", fmt::format("gpuduel {}", version()));
    program_.footer(
        "Start with `gpuduel compare`. Exit codes: 0 fine, 1 outputs differ, 2 bad usage or input,\n"
        "3 a device is missing or failed.");
    program_.require_subcommand(0, 1);
    program_.get_formatter()->column_width(32);
    add_devices();
    add_list_command();
    add_run();
    add_compare();
  }

  int carry_out(Console& console) {
    try {
      std::vector<std::string> reversed(arguments_.rbegin(), arguments_.rend());
      program_.parse(reversed);
    } catch (const CLI::Success& help_or_version) {
      std::ostringstream text;
      program_.exit(help_or_version, text, text);
      console.print(text.str());
      return fine;
    } catch (const CLI::ParseError& error) {
      throw InputError(fmt::format("{} (see --help)", error.what()));
    }
    if (!chosen_) throw InputError("name a command: devices, list, run or compare (see --help)");
    return chosen_(console);
  }

 private:
  CLI::App& add_command(const std::string& name, const std::string& help,
                        const std::function<int(Console&)>& action) {
    return *program_.add_subcommand(name, help)->callback([this, action] { chosen_ = action; });
  }

  void add_devices() {
    CLI::App& command =
        add_command("devices", "Show what can run here, and the fix for what cannot",
                    [this](Console& console) { return devices_command(registry_, open_, json_, console); });
    add_device(command, open_);
    command.add_flag("--json", json_, "Print JSON");
  }

  void add_list_command() {
    add_command("list", "Show the algorithms, their variants and their equality rules",
                [this](Console& console) { return list_command(registry_, json_, console); })
        .add_flag("--json", json_, "Print JSON");
  }

  void add_run() {
    CLI::App& command = add_command("run", "Run one variant of an algorithm", [this](Console& console) {
      return run_command(registry_, run_, console);
    });
    add_input(command, registry_, algorithm_, run_.input);
    command.get_option("ALGORITHM")->required();
    command
        .add_option("--on", run_.on,
                    "Such as gl/textbook; gl means gl/tuned (default: cuda, else gl on a GPU, else cpu)")
        ->type_name("VARIANT");
    add_list(command, "-o,--output", "[OUTPUT=]FILE",
             "Write an output as .npy, .csv or .png (default: the first)", run_.outputs);
    command.add_flag("--json", run_.json, "Print all outputs as JSON");
    add_device(command, run_.open);
  }

  void add_compare() {
    CLI::App& command = add_command("compare", "Check variants against the CPU reference, and time them",
                                    [this](Console& console) {
                                      if (!compare_.input.algorithm.empty())
                                        std::ignore = registry_.algorithm(compare_.input.algorithm);

                                      return compare_command(registry_, compare_, console);
                                    });
    add_input(command, registry_, algorithm_, compare_.input);
    add_list(command, "--on", "A,B", "The variants; gl means gl/tuned (default: all)", compare_.on)
        ->delimiter(',');
    add_text(command, "--preset", "quick|full|headline",
             "Small sizes, sizes that fill a GPU, or the published table (default quick)",
             [this](const std::string& text) {
               compare_.preset = static_cast<Preset>(position_of(text, {"quick", "full", "headline"}));
             });
    add_list(command, "--require", "BACKEND", "Fail if this backend does not run", compare_.required)
        ->delimiter(',');
    command.add_option("--save", compare_.save, "Write the results as JSON")->type_name("FILE");
    add_device(command, compare_.open);
  }

  const Registry& registry_;
  const std::vector<std::string>& arguments_;
  const Algorithm* algorithm_ = find_algorithm(registry_, arguments_);
  CLI::App program_{
      "Runs algorithms as fragment shaders and as CUDA kernels, checks that the outputs are equal, and times "
      "them.",
      "gpuduel"};
  std::function<int(Console&)> chosen_;
  OpenOptions open_;
  bool json_ = false;
  RunRequest run_;
  CompareRequest compare_;
};

int run_program(const Registry& registry, const std::string& program,
                const std::vector<std::string>& arguments, std::ostream& out, std::ostream& err) {
  Console console(out, err, &err == &std::cerr && isatty(STDERR_FILENO) != 0);
  const auto fail = [&](std::string_view cause, ExitCode code) {
    console.note(cause);
    return code;
  };
  try {
    const int code = Parser(registry, program, arguments).carry_out(console);
    return out ? code : fail("standard output could not be written", bad_input);
  } catch (const InputError& error) {
    return fail(error.what(), bad_input);
  } catch (const std::bad_alloc&) {
    return fail("this input needs more memory than the machine has", bad_input);
  } catch (const std::exception& error) {
    return fail(error.what(), device_failed);
  }
}

}  // namespace
}  // namespace app

int run_command_line(const Registry& registry, const std::vector<std::string>& arguments, std::ostream& out,
                     std::ostream& err) {
  return app::run_program(registry, "gpuduel", arguments, out, err);
}

int run_command_line(const Registry& registry, int argc, const char* const* argv) {
  const std::string program = argc > 0 ? std::filesystem::path(argv[0]).filename() : "gpuduel";
  return app::run_program(registry, program, {argv + std::min(argc, 1), argv + argc}, std::cout, std::cerr);
}

}  // namespace gpuduel
