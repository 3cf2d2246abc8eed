#include <fmt/format.h>

#include <gpuduel/backend.hpp>

#include "commands/inputs.hpp"
#include "commands/outputs.hpp"
#include "commands/variant_choice.hpp"
#include "core/words.hpp"
#include "terminal/json_text.hpp"

namespace gpuduel::app {
namespace {

struct RunRequest {
  InputRequest input;
  OpenOptions open;
  std::string on;
  /// Each is FILE or OUTPUT=FILE.
  std::vector<std::string> outputs;
  bool json = false;
};

/// Takes the job too, so that its memory is free again before the outputs are written.
std::any take_steps(Run run, const Variant& variant, const std::any& input, Console& console) {
  const auto begin = [&](double fraction_done, std::string_view step) {
    console.progress(fraction_done, fmt::format("{} {}: {}", variant.algorithm, variant.id(), step));
  };
  begin(0.2, "upload");
  run.upload(input);
  begin(0.4, "compute");
  run.compute();
  begin(0.8, "download");
  return run.download();
}

/// On standard error where standard output carries an array.
void show_summary(const std::string& summary, const OutputFiles& files, Console& console) {
  if (!files.use_standard_output()) {
    console.print(summary);
    return;
  }
  for (const std::string& line : split(summary, '\n')) {
    if (!line.empty()) console.note(line);
  }
}

int run_command(const Registry& registry, const RunRequest& request, Console& console) {
  const Algorithm& algorithm = *registry.algorithm(request.input.algorithm);
  if (!request.on.empty()) std::ignore = registry.variant(algorithm.name, request.on);
  const OutputFiles files(algorithm, request.outputs, request.input);

  // Only the preset's size: options have the defaults that --help shows.
  const Case preset{.size = algorithm.presets.quick.size};
  require_valid_request(algorithm, request.input, preset);
  const Choice choice =
      choose_variant(registry, algorithm.name, request.on, request.open,
                     [&](const std::string& backend) { return registry.open(backend, request.open); });
  std::vector<std::string> column_names;
  const auto load = [&] {
    console.progress(0.1, "reading the input");
    LoadedInput loaded = load_input(algorithm, request.input, preset, console);
    column_names = std::move(loaded.column_names);
    return std::move(loaded.input);
  };
  // Where shapes come without values, the job is prepared first: what it cannot take is never generated.
  const std::any shapes = shapes_of(algorithm, request.input, preset);
  std::any input = shapes.has_value() ? shapes : load();
  const std::string& device = choice.backend.device().info().name;
  Run run = choice.backend.prepare(algorithm.name, input, choice.variant.name);
  if (request.on.empty()) console.note(fmt::format("running {} on {}", choice.variant.id(), device));
  if (shapes.has_value()) input = load();

  const std::any output = take_steps(std::move(run), choice.variant, input, console);
  console.progress(0.9, "writing");
  if (algorithm.warnings) {
    for (const std::string& warning : algorithm.warnings(input, output)) console.note("warning: " + warning);
  }
  std::string summary;
  if (request.json) {
    summary = fmt::format("{{\"algorithm\": {}, \"variant\": {}, \"device\": {}, \"outputs\": {}}}\n",
                          json_text(algorithm.name), json_text(choice.variant.id()), json_text(device),
                          outputs_as_json(algorithm, output, input));
  } else {
    summary = algorithm.summarise ? algorithm.summarise(input, output) : outputs_as_text(algorithm, output);
  }
  show_summary(summary, files, console);
  files.write(input, output, column_names);
  return fine;
}

}  // namespace

void declare_run(const Syntax& program, const Invocation& invocation) {
  const auto request = std::make_shared<RunRequest>();
  const Syntax command =
      program.command("run", "Run one variant of an algorithm", [request, &invocation](Console& console) {
        return run_command(invocation.registry, *request, console);
      });
  declare_input(command, invocation, request->input, Need::required);
  command.text({"--on", "VARIANT",
                "Such as gl/textbook; gl means gl/tuned (default: cuda, else gl on a GPU, else cpu)"},
               request->on);
  command.list({"-o,--output", "[OUTPUT=]FILE",
                "Write an output as .npy or .csv, or draw it as .png or .svg (default: the first)"},
               request->outputs);
  command.flag("--json", "Print all outputs as JSON", request->json);
  declare_device(command, request->open);
}

}  // namespace gpuduel::app
