#include "viewer/view.hpp"

#include <array>
#include <cmath>

#include <fmt/format.h>

#include "commands/inputs.hpp"
#include "core/words.hpp"
#include "formats/output_file.hpp"

namespace gpuduel::app {
namespace {

struct ViewRequest {
  InputRequest input;
  viewer::Request view;
  bool full_size = false;
};

#if GPUDUEL_HAS_VIEWER
std::string help_footer() {
  return fmt::format("Algorithms: {}\n`gpuduel view ALGORITHM --help` shows an algorithm's own options.",
                     viewer::scene_names());
}

int view_command(const Registry& registry, ViewRequest request, Console& console) {
  const Algorithm& algorithm = *registry.algorithm(request.input.algorithm);
  viewer::Request& view = request.view;
  if (!view.screenshot.empty()) {
    if (!view.screenshot.ends_with(".png")) throw InputError("--screenshot needs a name that ends in .png");
    require_apart_from_inputs("--screenshot", view.screenshot, request.input);
    require_writable(view.screenshot);
  }
  view.is_demonstration = request.input.files.empty() && !request.input.pattern;
  view.may_shrink = !request.input.files.empty() && !request.full_size;
  view.load_input = [&](const Case& defaults) {
    request.input.options.insert(defaults.options.begin(), defaults.options.end());
    return load_input(algorithm, request.input, defaults, console).input;
  };
  view.print = [&](std::string_view text) { console.print(text); };
  view.note = [&](std::string_view line) { console.note(line); };
  return viewer::show(registry, algorithm, view) ? fine : outputs_differ;
}
#else
std::string help_footer() {
  return "this build has no viewer, because Dear ImGui was not found; install libimgui-dev and build again";
}

int view_command(const Registry&, const ViewRequest&, Console&) { throw DeviceError(help_footer()); }
#endif

void declare_view_options(const Syntax& command, viewer::Request& view) {
  command.list({"--on", "A,B", "The variants to start with (default: gl/tuned,cuda/tuned)"}, view.on, ',');
  command.text({"--frames", "N", "Take N steps with no window or display, then print the state"},
               [&](const std::string& text) {
                 from_text(text, view.frames);
                 if (view.frames < 0) throw InputError("may not be negative");
               });
  command.text({"--screenshot", "FILE.png", "Save the last frame"}, view.screenshot);
  command.text({"--tilt", "DEGREES", "Of the view, from 0 (the default) to 80"},
               [&](const std::string& text) {
                 from_text(text, view.tilt);
                 if (std::isnan(view.tilt) || view.tilt < 0 || view.tilt > 80)
                   throw InputError("must be from 0 to 80");
               });
  command.text({"--transfer", "interop|copy", "Of CUDA's result (default: interop where the GPU is shared)"},
               [&](const std::string& text) {
                 view.transfer = std::array{viewer::Transfer::interop, viewer::Transfer::copy}.at(
                     position_of(text, {"interop", "copy"}));
               });
  declare_device(command, view.open);
}

}  // namespace

void declare_view(const Syntax& program, const Invocation& invocation) {
  const auto request = std::make_shared<ViewRequest>();
  const Syntax command =
      program.command("view", "Watch GL, CUDA and their difference, with defaults that suit the devices",
                      [request, &invocation](Console& console) {
                        return view_command(invocation.registry, *request, console);
                      });
  declare_input(command, invocation, request->input, Need::required);
  declare_view_options(command, request->view);
  command.flag("--full-size", "Do not thin a large file for a software device", request->full_size);
  const bool names_algorithm = invocation.words.size() > 2 && !invocation.words[2].starts_with('-');
  if (!names_algorithm) command.footer(help_footer());
}

}  // namespace gpuduel::app
