// The multipole method. Series pass up the tree a level at a time, and each body then walks it, in
// "nbody/walk.frag". Fragments share nothing, so each sums the far series for itself.
#include <algorithm>

#include "algorithms/nbody/job.hpp"
#include "geometry/radix_tree.hpp"
#include "primitives/radix_tree.hpp"

namespace gpuduel::gl::nbody {
namespace {

/// A node of up to this many bodies is summed pair by pair, unless its series can be used.
constexpr Index most_pairs = 16;
/// Nodes that a body visits in one pass.
constexpr Index steps = 512;
/// Rows over which neighbouring bodies are spread.
constexpr Index band = 8;

struct Multipoles final : NBodyJob {
  using NBodyJob::NBodyJob;

  Index slots = series_slots(count);
  /// A texture of one plane would need another kind of sampler.
  int planes = std::max((shapes.terms + 1) / 2, 2);
  Index walkers = round_up(count, band* gpu.fold());

  RadixTree tree{gpu, count, 2, 4, Role::scratch};
  Texture discs = gpu.scratch(point_list("discs", count - 1, 4));
  Texture holders = gpu.scratch(integer_list("holders", 4 * slots, rgba));
  Texture series = gpu.scratch(series_list("series"));
  Texture at_odd_depths = gpu.scratch(series_list("series at odd depths"));
  PingPong totals = make_totals(walkers);
  PingPong cursors = gpu.ping_pong(integer_list("cursors", 2 * walkers, rg));

  Defines of_series{{"TERMS", shapes.terms}, {"PLANES", planes}, {"SAMPLE_GAP", sample_gap}};
  Program find_discs = gpu.program("nbody/discs.frag", of_series);
  Program find_holders = gpu.program("nbody/holders.frag", {{"SAMPLE_GAP", sample_gap}});
  Program sum_multipoles = gpu.program("nbody/multipoles.frag", of_series);
  Program copy_odd_depths = gpu.program("nbody/copy_odd_depths.frag", of_series);
  Program walk = gpu.program("nbody/walk.frag", {{"TERMS", shapes.terms},
                                                 {"SAMPLE_GAP", sample_gap},
                                                 {"MOST_PAIRS", most_pairs},
                                                 {"STEPS", steps},
                                                 {"BAND", band}});
  Program unfinished = gpu.program("nbody/unfinished.frag");
  Program unsort = gpu.program(
      {.fragment = "nbody/unsort.frag", .defines = {{"BAND", band}}, .vertex = "nbody/unsort.vert"});

  TextureSpec series_list(const char* name) const {
    return {.name = name, .shape = {4 * slots * planes}, .packing = {.channels = 4, .planes = planes}};
  }

  void compute() override {
    tree.build(bodies);
    find_discs.draw({.into = discs, .textures = {{"boxes", tree.boxes}}});
    pass_series_up();
    walk_tree();
    unsort.draw(
        {.into = field, .textures = {{"totals", totals.front()}, {"order", tree.order}}, .points = count});
  }

  /// A pass may not sample its target, so the series of odd depths are first kept apart.
  void pass_series_up() {
    find_holders.draw(
        {.into = holders, .textures = {{"nodes", tree.nodes}}, .uniforms = {{"count", count}}, .turns = 192});
    for (Index depth = most_tree_levels(slots + 1) - 1; depth >= 0; --depth) {
      sum_multipoles.draw({.into = depth % 2 == 0 ? series : at_odd_depths,
                           .textures = {{"nodes", tree.nodes},
                                        {"sorted", tree.sorted_points},
                                        {"discs", discs},
                                        {"holders", holders},
                                        {"below", depth % 2 == 0 ? at_odd_depths : series}},
                           .uniforms = {{"count", count}, {"depth", depth}},
                           .turns = 2048});
    }
    copy_odd_depths.draw(
        {.into = series, .textures = {{"holders", holders}, {"at_odd_depths", at_odd_depths}}});
  }

  void walk_tree() {
    for (bool is_first_pass = true; is_first_pass || count_unfinished() > 0; is_first_pass = false) {
      walk.draw({.into = {totals.back(), cursors.back()},
                 .textures = {{"nodes", tree.nodes},
                              {"sorted", tree.sorted_points},
                              {"discs", discs},
                              {"series", series},
                              {"totals", totals.front()},
                              {"cursors", cursors.front()}},
                 .uniforms = {{"count", count}, {"is_first_pass", is_first_pass}},
                 .turns = 2 * most_pairs * steps});
      totals.swap();
      cursors.swap();
    }
  }

  Index count_unfinished() {
    return unfinished.count({.into = cursors.back(),
                             .textures = {{"cursors", cursors.front()}},
                             .uniforms = {{"count", count}},
                             .writes_colour = false});
  }
};

}  // namespace

Variant tuned() { return variant.job<Multipoles>({"tuned", "multipoles: each body walks the tree"}); }

}  // namespace gpuduel::gl::nbody
