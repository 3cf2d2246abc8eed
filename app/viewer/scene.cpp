#include "viewer/scene.hpp"

#include <utility>

#include <fmt/format.h>

#include "viewer/scenes/heat.hpp"
#include "viewer/scenes/kmeans.hpp"
#include "viewer/scenes/nbody.hpp"
#include "viewer/scenes/voronoi.hpp"
#include "viewer/view.hpp"

namespace gpuduel::viewer {
namespace {

template <class S>
std::unique_ptr<Scene> make(Setup setup) {
  return std::make_unique<S>(std::move(setup));
}

const std::vector<SceneKind>& scene_kinds() {
  static const std::vector<SceneKind> kinds{{.algorithm = Heat::name,
                                             .small = {.size = "128", .options = {{"steps", "1"}}},
                                             .large = {.size = "1024", .options = {{"steps", "12"}}},
                                             .shrink = HeatScene::shrink,
                                             .make = make<HeatScene>},
                                            {.algorithm = Voronoi::name,
                                             .small = {.size = "24", .options = {{"grid", "192x192"}}},
                                             .large = {.size = "48", .options = {{"grid", "1024x1024"}}},
                                             .shrink = VoronoiScene::shrink,
                                             .make = make<VoronoiScene>},
                                            {.algorithm = KMeans::name,
                                             .small = {.size = "4096", .options = {{"restarts", "1"}}},
                                             .large = {.size = "50000", .options = {{"restarts", "1"}}},
                                             .shrink = KMeansScene::shrink,
                                             .make = make<KMeansScene>},
                                            {.algorithm = NBody::name,
                                             .small = {.size = "512"},
                                             .large = {.size = "30000"},
                                             .shrink = NBodyScene::shrink,
                                             .make = make<NBodyScene>}};
  return kinds;
}

}  // namespace

std::string scene_names() {
  std::string names;
  for (const SceneKind& kind : scene_kinds()) names.append(names.empty() ? "" : ", ").append(kind.algorithm);
  return names;
}

const SceneKind& scene_kind(std::string_view algorithm) {
  const auto found = std::ranges::find(scene_kinds(), algorithm, &SceneKind::algorithm);
  if (found == scene_kinds().end())
    throw InputError(fmt::format("view cannot show {}; it shows {}", algorithm, scene_names()));
  return *found;
}

void Scene::set_option(const Option& option, std::string_view text) {
  std::any changed = setup_.input;
  option.set(changed, text);
  setup_.algorithm.require_valid(changed);
  std::any before = std::exchange(setup_.input, std::move(changed));
  try {
    take_new_options();
  } catch (const Error&) {
    setup_.input = std::move(before);
    take_new_options();
    throw;
  }
}

void Scene::set_variant(Side& side, const Variant& variant) {
  Variant before = std::exchange(side.variant, variant);
  try {
    resume();
  } catch (const Error&) {
    side.variant = std::move(before);
    resume();
    throw;
  }
}

}  // namespace gpuduel::viewer
