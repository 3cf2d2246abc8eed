// Guesses each distance from a grid, measures the worst guess exactly, and rechecks only what could beat it.
#include <algorithm>
#include <cmath>
#include <vector>

#include "algorithms/hausdorff/job.hpp"
#include "primitives/tree_reduction.hpp"

namespace gpuduel::gl::hausdorff {
namespace {

class GuessAndRecheck {
 public:
  GuessAndRecheck(Workspace& gpu, Index points, Index targets)
      : target_count_(targets),
        least_(gpu.ping_pong(squares("squared distances", points))),
        farthest_(gpu, ElementType::f32, points, Reduce::Op::max, by_pairs),
        side_(std::lround(std::sqrt(static_cast<double>(targets)))),
        residents_(
            gpu.scratch({.name = "a target of each cell", .shape = {side_, 2 * side_}, .packing = rg})),
        probes_(gpu.scratch(squares("squared distances from the worst guess", targets))),
        nearest_probe_(gpu, ElementType::f32, targets, Reduce::Op::min, by_pairs),
        recheck_(gpu.program("hausdorff/recheck.frag")),
        scatter_(gpu.program({.fragment = "hausdorff/scatter.frag", .vertex = "hausdorff/scatter.vert"})),
        guess_(gpu.program("hausdorff/guess.frag")),
        probe_(gpu.program("hausdorff/probe.frag")) {}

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
    recheck(points, targets, nearest_probe_.run(probes_));
    farthest_.run(least_.front());
  }

  float farthest_squared() const { return std::get<float>(farthest_.download()); }

 private:
  void recheck(const Texture& points, const Texture& targets, const Texture& probed) {
    const Index batch = std::min(target_count_, max_turns / 2);
    for (Index first = 0; first < target_count_; first += batch) {
      recheck_.draw({.into = least_.back(),
                     .textures = {{"points", points},
                                  {"targets", targets},
                                  {"probed", probed},
                                  {"least_so_far", least_.front()}},
                     .uniforms = {{"first_target", first},
                                  {"end_target", std::min(first + batch, target_count_)},
                                  {"point_count", least_.back().size()}},
                     .turns = batch});
      least_.swap();
    }
  }

  static constexpr Index turns_around_a_cell = 7 * 7 + 7;
  static constexpr Index sample_size = 256;

  Index target_count_;
  PingPong least_;
  TreeReduction farthest_;
  Index side_;
  Texture residents_;
  Texture probes_;
  TreeReduction nearest_probe_;
  Program recheck_;
  Program scatter_;
  Program guess_;
  Program probe_;
};

}  // namespace

Variant tuned() {
  return variant.job<HausdorffJob<GuessAndRecheck>>(
      {.name = "tuned", .idea = "guesses from a grid, and rechecks only the points that could be farthest"});
}

}  // namespace gpuduel::gl::hausdorff
