#include "environment.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>

#include <gpuduel/testing.hpp>

#include "core/words.hpp"

namespace gpuduel::testing {
namespace {

struct State {
  const Registry* registry = nullptr;
  std::map<std::string, Backend, std::less<>> opened;
};

State& state() {
  static State only;
  return only;
}

std::string variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool is_required(std::string_view name) {
  const std::vector<std::string> required = split(variable("GPUDUEL_REQUIRE"), ',');
  return std::ranges::find(required, name) != required.end();
}

}  // namespace

Environment::Environment(const Registry& registry) {
  // A misspelt name would otherwise require nothing.
  for (const std::string& name : split(variable("GPUDUEL_REQUIRE"), ',')) {
    if (!name.empty()) std::ignore = registry.backend(name);
  }
  state().registry = &registry;
}

// Devices close here, while their drivers are still loaded.
Environment::~Environment() { state() = {}; }

Sizes chosen_sizes() {
  const std::string name = variable("GPUDUEL_TEST_SIZES");
  return name.empty() ? Sizes::normal : static_cast<Sizes>(position_of(name, {"small", "normal", "large"}));
}

const Registry& registry() { return *state().registry; }

void skip(const std::string& reason) { throw Skipped{reason}; }

const Backend& backend(std::string_view name) {
  if (const auto found = state().opened.find(name); found != state().opened.end()) return found->second;
  try {
    return state()
        .opened.emplace(name, registry().open(name, {.device = variable("GPUDUEL_DEVICE")}))
        .first->second;
  } catch (const DeviceError& error) {
    if (is_required(name))
      throw DeviceError("GPUDUEL_REQUIRE names " + std::string(name) + ", but " + error.what());
    skip(error.what());
  }
}

std::string data_file(const std::string& name) {
  const std::string folder = variable("GPUDUEL_TEST_DATA");
  if (folder.empty()) skip("GPUDUEL_TEST_DATA does not name the folder of real test files");
  return folder + "/" + name;
}

}  // namespace gpuduel::testing
