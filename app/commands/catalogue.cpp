// `devices` and `list`: what this program can do here.
#include <fmt/format.h>

#include "commands/input_request.hpp"
#include "compare/opened_backends.hpp"
#include "core/assumptions.hpp"
#include "results/json.hpp"
#include "terminal/comparison_text.hpp"
#include "terminal/json_text.hpp"
#include "terminal/text_table.hpp"

namespace gpuduel::app {
namespace {

Json json_of(const Algorithm& algorithm, const std::vector<Variant>& variants) {
  Json json{{"name", algorithm.name},         {"summary", algorithm.summary},
            {"equality", algorithm.equality}, {"patterns", algorithm.patterns},
            {"options", Json::array()},       {"defaults", algorithm.settings_of(algorithm.default_input)}};
  for (const Variant& variant : variants) json["variants"].push_back(variant.id());
  for (const InputField& field : algorithm.inputs) json["inputs"].push_back(field.name);
  for (const OutputField& field : algorithm.outputs) json["outputs"].push_back(field.name);
  for (const DerivedField& field : algorithm.derived) json["outputs"].push_back(field.name);
  for (const Option& option : algorithm.options) json["options"].push_back(option.name);
  return json;
}

/// A simulator's variants are those of the backend that it stands in for, so they get no lines of their own.
std::string text_of(const Registry& registry, const Algorithm& algorithm) {
  std::vector<Row> rows;
  for (const Variant& variant : registry.variants(algorithm.name)) {
    if (!registry.backend(variant.backend).stands_in_for.empty()) continue;
    rows.push_back({variant.id(), variant.rule ? fmt::format("{} ({})", variant.idea, name_of(*variant.rule))
                                               : variant.idea});
  }
  return fmt::format("{}: {}\n  equal means: {}\n{}\n", algorithm.name, algorithm.summary, algorithm.equality,
                     lay_out(rows, 2));
}

/// A device that cannot even be checked is still listed.
std::vector<BrokenAssumption> broken_by(ChecksAssumptions& device) try {
  return device.broken_assumptions();
} catch (const DeviceError& error) {
  return {{.name = "running", .detail = error.what()}};
}

int devices_command(const Registry& registry, const OpenOptions& open, bool json, Console& console) {
  OpenedBackends backends(registry, open);
  for (const BackendInfo& backend : registry.backends()) backends.open(backend.name);
  Json listing = Json::parse(to_json(backends.records()));
  std::string text = backends_text(backends.records());
  for (Json& record : listing.at("backends")) {
    const auto name = record.at("name").get<std::string>();
    const std::optional<Backend>& backend = backends.open(name).backend;
    auto* const device = backend ? dynamic_cast<ChecksAssumptions*>(&backend->device()) : nullptr;
    if (device == nullptr) continue;
    const std::vector<BrokenAssumption> broken = broken_by(*device);
    record["broken_assumptions"] = Json::array();
    if (!broken.empty())
      text += fmt::format("\nThe {} driver breaks an assumption, so right code may give other bits on it:\n",
                          name);
    for (const auto& [assumption, detail] : broken) {
      record["broken_assumptions"].push_back({{"name", assumption}, {"detail", detail}});
      text += fmt::format("  {}: {}\n", assumption, detail);
    }
  }
  console.print(json ? json_text(listing) + '\n' : text);
  return fine;
}

int list_command(const Registry& registry, bool json, Console& console) {
  Json list = Json::array();
  std::string text;
  for (const auto& algorithm : registry.algorithms()) {
    list.push_back(json_of(*algorithm, registry.variants(algorithm->name)));
    text += text_of(registry, *algorithm);
  }
  for (const BackendInfo& backend : registry.backends()) {
    if (!backend.stands_in_for.empty())
      text += fmt::format("Each {} variant also runs on {}.\n", backend.stands_in_for, backend.name);
    if (!backend.mode_of.empty())
      text += fmt::format("{} runs those {} variants that it can: {}.\n", backend.name, backend.mode_of,
                          backend.summary);
  }
  console.print(json ? json_text({{"algorithms", list}}) + '\n' : text);
  return fine;
}

}  // namespace

void declare_devices(const Syntax& program, const Invocation& invocation) {
  struct Request {
    OpenOptions open;
    bool json = false;
  };
  const auto request = std::make_shared<Request>();
  const Syntax command =
      program.command("devices", "Show what can run here, and the fix for what cannot",
                      [request, &invocation](Console& console) {
                        return devices_command(invocation.registry, request->open, request->json, console);
                      });
  declare_device(command, request->open);
  command.flag("--json", "Print JSON", request->json);
}

void declare_list(const Syntax& program, const Invocation& invocation) {
  const auto json = std::make_shared<bool>(false);
  program
      .command(
          "list", "Show the algorithms, their variants and their equality rules",
          [json, &invocation](Console& console) { return list_command(invocation.registry, *json, console); })
      .flag("--json", "Print JSON", *json);
}

}  // namespace gpuduel::app
