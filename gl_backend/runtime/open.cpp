// Choosing a device.
#include <mutex>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/reference.hpp>

#include "core/device_choice.hpp"
#include "runtime/backend.hpp"
#include "runtime/context.hpp"

namespace gpuduel::gl {
namespace {

class Adopted final : public Platform {
 public:
  explicit Adopted(Loader load) : load_(load) {}

  const char* name() const override { return "the caller's context"; }
  Loader loader() const override { return load_; }
  bool is_borrowed() const override { return true; }
  void enter() override {}
  void leave() noexcept override {}

 private:
  Loader load_;
};

/// Tries candidates in turn, and keeps what became of each for the error message.
class Search {
 public:
  Search(std::string wanted, Profile profile) : wanted_(std::move(wanted)), profile_(profile) {}

  std::shared_ptr<Device> among(const std::function<std::vector<Candidate>()>& list) {
    for (const Candidate& candidate : attempt(list)) {
      std::shared_ptr<Device> device =
          attempt([&] { return std::make_shared<Context>(candidate.open(profile_), profile_); });
      if (!device) continue;
      if (DeviceChoice(wanted_).matches(candidate.number, device->info().name)) return device;
      passed_over_.push_back(fmt::format("{} ({})", candidate.number, device->info().name));
    }
    return nullptr;
  }

  bool found_others() const { return !passed_over_.empty(); }

  std::string failure() const {
    if (found_others()) {
      return fmt::format("no OpenGL device matches '{}'; there are {}", wanted_,
                         fmt::join(passed_over_, ", "));
    }
    return fmt::format(
        "no OpenGL 4.{} device ({}); install libegl1 and your GPU's driver, or libegl-mesa0 and "
        "libgl1-mesa-dri for software OpenGL",
        minor_version_of(profile_), fmt::join(errors_, "; "));
  }

 private:
  template <class Step>
  std::invoke_result_t<Step> attempt(const Step& step) {
    try {
      return step();
    } catch (const DeviceError& error) {
      errors_.emplace_back(error.what());
      return {};
    }
  }

  std::string wanted_;
  Profile profile_;
  std::vector<std::string> passed_over_;
  std::vector<std::string> errors_;
};

/// The loaders fill global tables.
std::mutex& opening() {
  static std::mutex mutex;
  return mutex;
}

std::shared_ptr<Device> open_with(const OpenOptions& options, Profile profile) {
  const std::scoped_lock lock(opening());
  Search search(options.device, profile);
  std::shared_ptr<Device> device = search.among(headless_candidates);
  if (!device && !search.found_others()) {
    device = search.among([] { return std::vector<Candidate>{{.open = open_hidden_window}}; });
  }
  if (!device) throw DeviceError(search.failure());
  return device;
}

}  // namespace

std::shared_ptr<Device> open_context(const OpenOptions& options) { return open_with(options, Profile::core); }

std::shared_ptr<Device> open_wide_context(const OpenOptions& options) {
  return open_with(options, Profile::wide);
}

std::shared_ptr<Device> open_compatibility_context(const OpenOptions& options) {
  return open_with(options, Profile::compatibility);
}

std::shared_ptr<Device> adopt_current_context(GlFunction (*load)(const char*)) {
  const std::scoped_lock lock(opening());
  const FloatMode plain_ieee(Subnormals::keep);
  return std::make_shared<Context>(std::make_unique<Adopted>(load));
}

}  // namespace gpuduel::gl
