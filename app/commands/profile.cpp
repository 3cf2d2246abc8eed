// `gpuduel profile`: counts of a variant's work, which need no GPU and no clock.
#include <fmt/format.h>

#include "commands/inputs.hpp"
#include "profile/kernel_counts.hpp"
#include "profile/pass_counts.hpp"
#include "terminal/json_text.hpp"

namespace gpuduel::app {
namespace {

struct ProfileRequest {
  InputRequest input;
  OpenOptions open;
  std::string on;
  bool json = false;
};

/// A CUDA variant is counted on the simulator, whether or not there is a GPU.
Variant variant_to_profile(const Registry& registry, const std::string& algorithm, const std::string& on) {
  Variant variant = registry.variant(algorithm, on);
  if (variant.backend == "cuda") return registry.variant(algorithm, "cuda-sim/" + variant.name);
  if (variant.backend != "cuda-sim" && variant.backend != "gl")
    throw InputError("--on: profile takes a variant of gl, cuda or cuda-sim, not " + variant.id());
  return variant;
}

simulator::Findings profile_kernels(const Registry& registry, const Variant& variant, const std::any& input,
                                    Console& console) {
  if (!variant.needs_device.empty())
    throw Unsupported(fmt::format("{} needs a real GPU for {}", variant.name, variant.needs_device));
  console.progress(0, "compiling the instrumented kernels");
  for (const Variant& instrumented : instrumented_variants(registry, variant.algorithm)) {
    if (instrumented.name != variant.name) continue;
    console.progress(0.5, "running them");
    return watch_kernels(registry, instrumented, input, {.counts = true});
  }
  throw InputError(variant.id() + " is not one of gpuduel's own variants; use `gpuduel sim --profile`");
}

Json profile_header(const Variant& variant) {
  return {{"format", 1}, {"algorithm", variant.algorithm}, {"variant", variant.id()}};
}

int show_kernels(const Variant& variant, const simulator::Findings& findings, bool as_json,
                 Console& console) {
  if (as_json) {
    Json json = profile_header(variant);
    json.update(Json::parse(simulator::to_json(findings)));
    console.print(json_text(json) + '\n');
  } else {
    console.print(fmt::format("{} {}\n\n{}\n{}{}", variant.algorithm, variant.id(),
                              user_code::describe_counts(findings.launches, kernel_sources()),
                              user_code::describe_faults(findings, kernel_sources()),
                              findings.faults.empty() ? "No fault was found.\n" : ""));
  }
  return findings.faults.empty() ? fine : outputs_differ;
}

int show_passes(const Variant& variant, const std::vector<PassCounts>& passes, bool as_json,
                Console& console) {
  if (!as_json) {
    console.print(fmt::format("{} {}\n\n{}", variant.algorithm, variant.id(), describe_passes(passes)));
    return fine;
  }
  Json json = profile_header(variant);
  json["passes"] = Json::array();
  for (const PassCounts& pass : passes) {
    json["passes"].push_back(
        {{"program", pass.program}, {"fragments", pass.fragments}, {"bytes_written", pass.bytes_written}});
  }
  console.print(json_text(json) + '\n');
  return fine;
}

int profile_command(const Registry& registry, const ProfileRequest& request, Console& console) {
  const Algorithm& algorithm = *registry.algorithm(request.input.algorithm);
  const Variant variant = variant_to_profile(registry, algorithm.name, request.on);
  const std::any input =
      load_input(algorithm, request.input, {.size = algorithm.presets.quick.size}, console).input;
  if (variant.backend == "cuda-sim")
    return show_kernels(variant, profile_kernels(registry, variant, input, console), request.json, console);
  const Backend backend = registry.open(variant.backend, request.open);
  return show_passes(variant, count_passes(backend.prepare(algorithm.name, input, variant.name), input),
                     request.json, console);
}

}  // namespace

void declare_profile(const Syntax& program, const Invocation& invocation) {
  const auto request = std::make_shared<ProfileRequest>();
  const Syntax command = program.command("profile", "Count a variant's memory traffic or passes, with no GPU",
                                         [request, &invocation](Console& console) {
                                           return profile_command(invocation.registry, *request, console);
                                         });
  declare_input(command, invocation, request->input, Need::required);
  command.text({"--on", "VARIANT", "Such as cuda/textbook or gl/tuned", Need::required}, request->on);
  command.flag("--json", "Print each launch or pass as JSON", request->json);
  declare_device(command, request->open);
}

}  // namespace gpuduel::app
