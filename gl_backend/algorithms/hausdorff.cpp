#include <gpuduel/algorithms/hausdorff.hpp>
#include <gpuduel/gl.hpp>

#include <algorithm>
#include <cmath>

#include "geometry/two_sets.hpp"
#include "primitives/tree_reduction.hpp"

namespace gpuduel::gl {
namespace {

TextureSpec squares(std::string name, Index count) {
  return {.name = std::move(name), .shape = {count}, .as_bits = true};
}

/// One direction, by the textbook: a fragment for each point tries every target.
class EveryPair {
 public:
  EveryPair(Workspace& gpu, Index points, Index targets, const char* search = "hausdorff/nearest.frag")
      : target_count_(targets),
        least_(gpu.ping_pong(squares("squared distances", points))),
        farthest_(gpu, ElementType::f32, points, Reduce::Op::max, by_pairs),
        search_(gpu.program(search)) {}

  void run(const Texture& points, const Texture& targets, const Bounds&) {
    search({{"points", points}, {"targets", targets}});
  }

  float farthest_squared() const { return std::get<float>(farthest_.download()); }

 protected:
  void search(const std::vector<Binding>& textures) {
    const Index batch = std::min(target_count_, max_turns / 2);
    for (Index first = 0; first < target_count_; first += batch) {
      Pass pass{.into = least_.back(),
                .textures = textures,
                .uniforms = {{"first_target", first},
                             {"end_target", std::min(first + batch, target_count_)},
                             {"point_count", least_.back().size()}},
                .turns = batch};
      pass.textures.push_back({"least_so_far", least_.front()});
      search_.draw(pass);
      least_.swap();
    }
    farthest_.run(least_.front());
  }

  Index target_count_;
  PingPong least_;
  TreeReduction farthest_;

 private:
  Program search_;
};

/// Guesses each distance from a grid, measures the worst guess exactly, and rechecks only what could beat it.
class GuessAndRecheck : private EveryPair {
 public:
  GuessAndRecheck(Workspace& gpu, Index points, Index targets)
      : EveryPair(gpu, points, targets, "hausdorff/recheck.frag"),
        side_(std::lround(std::sqrt(static_cast<double>(targets)))),
        residents_(
            gpu.scratch({.name = "a target of each cell", .shape = {side_, 2 * side_}, .packing = rg})),
        probes_(gpu.scratch(squares("squared distances from the worst guess", targets))),
        nearest_probe_(gpu, ElementType::f32, targets, Reduce::Op::min, by_pairs),
        scatter_(gpu.program({.fragment = "hausdorff/scatter.frag", .vertex = "hausdorff/scatter.vert"})),
        guess_(gpu.program("hausdorff/guess.frag")),
        probe_(gpu.program("hausdorff/probe.frag")) {}

  using EveryPair::farthest_squared;

  void run(const Texture& points, const Texture& targets, const Bounds& box) {
    const std::vector<Uniform> grid{{"corner", glm::vec2(box.x0, box.y0)},
                                    {"cells_per_unit", glm::vec2(cells_per_unit(side_, box.width()),
                                                                 cells_per_unit(side_, box.height()))},
                                    {"side", side_}};
    residents_.fill(2);
    scatter_.draw(
        {.into = residents_, .textures = {{"targets", targets}}, .uniforms = grid, .points = target_count_});
    Pass guess{.into = least_.front(),
               .textures = {{"points", points}, {"targets", targets}, {"residents", residents_}},
               .uniforms = {{"target_count", target_count_}, {"sample_size", sample_size}},
               .turns = turns_around_a_cell + sample_size};
    guess.uniforms.insert(guess.uniforms.end(), grid.begin(), grid.end());
    guess_.draw(guess);
    probe_.draw(
        {.into = probes_,
         .textures = {
             {"points", points}, {"targets", targets}, {"worst_guess", farthest_.run(least_.front())}}});
    search({{"points", points}, {"targets", targets}, {"probed", nearest_probe_.run(probes_)}});
  }

 private:
  static constexpr Index turns_around_a_cell = 7 * 7 + 7;
  static constexpr Index sample_size = 256;

  Index side_;
  Texture residents_;
  Texture probes_;
  TreeReduction nearest_probe_;
  Program scatter_;
  Program guess_;
  Program probe_;
};

Texture point_list(Workspace& gpu, const char* name, const AnyArray& points) {
  return gpu.input({.name = name, .shape = {points.size()}, .packing = rg});
}

template <class Direction>
using HausdorffJob = BothWays<Workspace, point_list, Direction>;

}  // namespace

void add_hausdorff(Registry& registry) {
  const std::string schedule = "gl_backend/algorithms/hausdorff.cpp";
  registry.add(variant.job<HausdorffJob<EveryPair>>({"textbook",
                                                     "a fragment for each point tries every target",
                                                     {"shaders/hausdorff/nearest.frag", schedule}}));
  registry.add(variant.job<HausdorffJob<GuessAndRecheck>>(
      {"tuned",
       "guesses from a grid, and rechecks only the points that could be farthest",
       {"shaders/hausdorff/recheck.frag", "shaders/hausdorff/guess.frag", "shaders/hausdorff/probe.frag",
        "shaders/hausdorff/scatter.vert", schedule}}));
}

}  // namespace gpuduel::gl
