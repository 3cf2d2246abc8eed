#include <fmt/format.h>

#include "commands/inputs.hpp"
#include "commands/outputs.hpp"
#include "terminal/json_string.hpp"
#include "trace/trace_pictures.hpp"
#include "trace/trace_text.hpp"
#include "trace/tracer.hpp"

namespace gpuduel::app {
namespace {

// Every pass ends with a download, so a trace is for small inputs.
constexpr Index most_input_values = Index{1} << 20;
constexpr Index most_device_bytes = Index{256} << 20;

struct TraceRequest {
  InputRequest input;
  OpenOptions open;
  std::string on;
  PassRange passes;
  std::optional<std::string> folder;
  bool all = false;
  bool json = false;
};

[[noreturn]] void refuse_size(std::string_view size) {
  throw InputError(fmt::format("trace takes arrays of up to {} values, not {}", most_input_values, size));
}

std::any load_small_input(const Algorithm& algorithm, const InputRequest& request, Console& console) {
  // What a size means is up to the algorithm, but one this large is not worth generating to find out.
  if (request.size && element_count(parse_size(*request.size)) > 64 * most_input_values)
    refuse_size(*request.size);
  LoadedInput loaded = load_input(algorithm, request, {.size = algorithm.presets.quick.size}, console);
  for (const Shape& shape : loaded.workload.shapes) {
    if (element_count(shape) > most_input_values) refuse_size(std::to_string(element_count(shape)));
  }
  return std::move(loaded.input);
}

Run prepare_small_job(const Backend& backend, const Variant& variant, const std::any& input) {
  Run run = backend.prepare(variant.algorithm, input, variant.name);
  Index bytes = 0;
  for (const auto& array : run.workspace().arrays()) bytes += array->device_bytes();
  if (bytes > most_device_bytes) {
    throw InputError(fmt::format("trace takes jobs of up to {} MiB on the device, and this one has {} MiB",
                                 most_device_bytes >> 20, ceil_div(bytes, 1 << 20)));
  }
  return run;
}

void print_outputs(const Algorithm& algorithm, const TraceEnd& end, bool whole, Console& console) {
  console.print(fmt::format("After {} pass{}\n", end.pass_count, end.pass_count == 1 ? "" : "es"));
  for (const OutputField& field : algorithm.outputs) {
    if (const auto values = field.get(end.output))
      console.print(as_text(Snapshot{.name = field.name, .values = *values}, whole));
  }
}

void print_json(const Variant& variant, const std::string& device, const std::vector<TracedPass>& passes,
                Index pass_count, const std::string& outputs, Console& console) {
  console.print(fmt::format(
      R"({{"algorithm": {}, "variant": {}, "device": {}, "pass_count": {}, "passes": [)",
      json_string(variant.algorithm), json_string(variant.id()), json_string(device), pass_count));
  for (const TracedPass& pass : passes) console.print((pass.number > 0 ? ",\n" : "\n") + as_json(pass));
  console.print(fmt::format("\n], \"outputs\": {}}}\n", outputs));
}

void note_what_is_left_out(const TraceEnd& end, PassRange range, Console& console) {
  if (end.pass_count == 0) {
    console.note("this variant made no pass or launch on a device");
  } else if (end.last_recorded == 0) {
    console.note(fmt::format("--passes starts after the last pass, which is {}", end.pass_count));
  } else if (end.last_recorded < end.pass_count) {
    console.note(fmt::format("the trace stops at pass {} of {}{}; --passes {}..{} goes on", end.last_recorded,
                             end.pass_count,
                             end.last_recorded < range.last ? ", as its arrays are large" : "",
                             end.last_recorded + 1, end.pass_count));
  }
}

int trace_command(const Registry& registry, const TraceRequest& request, Console& console) {
  const Algorithm& algorithm = *registry.algorithm(request.input.algorithm);
  const Variant variant = registry.variant(algorithm.name, request.on);
  require_valid_request(algorithm, request.input, {.size = algorithm.presets.quick.size});
  const Backend backend = registry.open(variant.backend, request.open);
  const std::string& device = backend.device().info().name;
  std::optional<TracePictures> pictures;
  if (request.folder) pictures.emplace(*request.folder);
  const std::any input = load_small_input(algorithm, request.input, console);
  Run run = prepare_small_job(backend, variant, input);

  // Text appears pass by pass, so it shows how far a faulty job came. JSON appears whole or not at all.
  if (!request.json) console.print(fmt::format("{} {} on {}\n", algorithm.name, variant.id(), device));
  std::vector<TracedPass> kept;
  const TraceEnd end = trace(std::move(run), input, request.passes, [&](const TracedPass& pass) {
    console.progress(0.5, fmt::format("tracing from pass {}", pass.number + 1));
    if (pictures) pictures->save(pass);
    if (request.json) {
      kept.push_back(pass);
    } else {
      console.print(as_text(pass, request.all));
    }
  });

  if (request.json) {
    print_json(variant, device, kept, end.pass_count, outputs_as_json(algorithm, end.output), console);
  } else {
    print_outputs(algorithm, end, request.all, console);
  }
  note_what_is_left_out(end, request.passes, console);
  return fine;
}

}  // namespace

void declare_trace(const Syntax& program, const Invocation& invocation) {
  const auto request = std::make_shared<TraceRequest>();
  const Syntax command = program.command("trace", "Show the values that each pass or launch writes",
                                         [request, &invocation](Console& console) {
                                           return trace_command(invocation.registry, *request, console);
                                         });
  declare_input(command, invocation, request->input, Need::required);
  command.text({"--on", "VARIANT", "Such as gl/textbook; gl means gl/tuned", Need::required}, request->on);
  command.text({"--passes", "FIRST..LAST",
                fmt::format("The passes to show (default {}..{})", PassRange{}.first, PassRange{}.last)},
               [request](const std::string& text) { from_text(text, request->passes); });
  command.flag("--all", "Do not cut long arrays", request->all);
  command.text({"-o,--output", "DIR", "Save the arrays as pictures, in a new or empty folder"},
               [request](const std::string& folder) { request->folder = folder; });
  command.flag("--json", "Print the passes as JSON, with every value", request->json);
  declare_device(command, request->open);
}

}  // namespace gpuduel::app
