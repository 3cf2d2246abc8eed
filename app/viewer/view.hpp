// The viewer, as the `view` command sees it.
#pragma once

#include <any>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <gpuduel/contract.hpp>
#include <gpuduel/device.hpp>
#include <gpuduel/registry.hpp>

namespace gpuduel::viewer {

/// How CUDA's result reaches a texture.
enum class Transfer { interop, copy };

struct Request {
  /// Variants, such as "gl/textbook": at most one for each side.
  std::vector<std::string> on;
  OpenOptions open;
  /// Unset: interop if it works.
  std::optional<Transfer> transfer;
  /// Set: no window, and so many steps.
  std::optional<std::int32_t> frames;
  std::string screenshot;
  float tilt = 0;

  /// Takes the size and the options for whatever the user left open.
  std::function<std::any(const Case& defaults)> load_input;
  /// The user chose no data, so a scene may make it more worth watching.
  bool is_demonstration = false;
  /// Whether an input that is too large for a slow device may be thinned.
  bool may_shrink = false;

  std::function<void(std::string_view)> print;
  std::function<void(std::string_view)> note;
};

/// The algorithms that can be shown, as "a, b, c".
std::string scene_names();

/// Returns when the window is closed or the frames are done: true if the two sides ended equal.
bool show(const Registry& registry, const Algorithm& algorithm, const Request& request);

}  // namespace gpuduel::viewer
