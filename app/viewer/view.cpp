// Choosing the devices and the variants, and running with or without a window.
#include "viewer/view.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "viewer/viewer.hpp"
#include "viewer/window.hpp"

namespace gpuduel::viewer {
namespace {

/// The variants that `--on` names.
struct Wanted {
  std::optional<Variant> left;
  std::optional<Variant> right;
};

Wanted wanted_variants(const Registry& registry, const Algorithm& algorithm, const Request& request) {
  Wanted wanted;
  for (const std::string& id : request.on) {
    Variant variant = registry.variant(algorithm.name, id);
    const bool is_left = variant.backend == "gl";
    const bool is_right = variant.backend == "cuda" || variant.backend == "cuda-sim";
    std::optional<Variant>& side = is_left ? wanted.left : wanted.right;
    if (side || (!is_left && !is_right))
      throw InputError(fmt::format("--on {}: view takes one variant of gl, and one of cuda or cuda-sim", id));
    side = std::move(variant);
  }
  return wanted;
}

Backend open_right(const Registry& registry, const Wanted& wanted, const Request& request) {
  if (wanted.right) return registry.open(wanted.right->backend, request.open);
  try {
    return registry.open("cuda", request.open);
  } catch (const DeviceError& error) {
    request.note(fmt::format("the CUDA pane is simulated: {}", error.what()));
    return registry.open("cuda-sim");
  }
}

Side make_side(const Registry& registry, const Algorithm& algorithm, const Backend& backend,
               const std::optional<Variant>& wanted) {
  std::vector<Variant> variants = registry.variants(algorithm.name);
  std::erase_if(variants, [&](const Variant& variant) { return variant.backend != backend.name(); });
  return {.backend = backend,
          .variants = std::move(variants),
          .variant = wanted ? *wanted : registry.variant(algorithm.name, backend.name())};
}

Transfer choose_transfer(Device& gl, Device& cuda, const Request& request) {
  if (request.transfer == Transfer::copy) return Transfer::copy;
  try {
    require_interop(gl, cuda);
    return Transfer::interop;
  } catch (const DeviceError& error) {
    if (request.transfer) throw DeviceError(fmt::format("--transfer interop: {}", error.what()));
    if (cuda.info().kind == DeviceKind::gpu)
      request.note(fmt::format("CUDA's result is copied through the host: {}", error.what()));
    return Transfer::copy;
  }
}

std::unique_ptr<Scene> make_scene(const SceneKind& kind, const Algorithm& algorithm, Sides& sides,
                                  const Request& request) {
  const bool is_slow = std::ranges::any_of(
      sides, [](const Side& side) { return side.backend.device().info().kind != DeviceKind::gpu; });
  std::any input = request.load_input(is_slow ? kind.small : kind.large);
  if (is_slow && request.may_shrink) {
    if (const std::string change = kind.shrink(input); !change.empty())
      request.note(fmt::format("showing {}, to stay responsive; --full-size shows it all", change));
  }
  return kind.make({algorithm, sides, std::move(input), request.is_demonstration});
}

}  // namespace

bool show(const Registry& registry, const Algorithm& algorithm, const Request& request) {
  const SceneKind& kind = scene_kind(algorithm.name);
  const Wanted wanted = wanted_variants(registry, algorithm, request);

  std::optional<Window> window;
  if (!request.frames) window.emplace("gpuduel view " + algorithm.name);
  const Backend gl = window ? Backend(registry, "gl", window->device()) : registry.open("gl", request.open);
  const Device::Scope drawing(gl.device());
  const Backend cuda = open_right(registry, wanted, request);
  const Transfer transfer = choose_transfer(gl.device(), cuda.device(), request);

  Sides sides{make_side(registry, algorithm, gl, wanted.left),
              make_side(registry, algorithm, cuda, wanted.right)};
  const std::unique_ptr<Scene> scene = make_scene(kind, algorithm, sides, request);
  scene->restart();
  Viewer viewer(*scene, transfer, request);
  if (window) {
    window->run(viewer);
  } else {
    viewer.draw_still();
    for (std::int32_t frame = 0; frame < *request.frames; ++frame) {
      scene->step();
      viewer.draw_still();
    }
    request.print(viewer.report());
  }
  if (!request.screenshot.empty()) write_png(request.screenshot, viewer.offscreen().picture());
  return viewer.sides_agree();
}

}  // namespace gpuduel::viewer
