// Guesses each distance from a grid, measures the worst guess exactly, and rechecks only what could beat it.
#include <algorithm>
#include <cmath>
#include <vector>

#include <glm/vec3.hpp>

#include "algorithms/hausdorff/job.hpp"
#include "primitives/tree_reduction.hpp"

namespace gpuduel::gl::hausdorff {
namespace {

/// About one cell for each target. hausdorff/grid.glsl says how the cells lie in a texture.
struct CellGrid {
  CellGrid(Index targets, Index dimensions)
      : side(std::lround(std::pow(static_cast<double>(targets), 1.0 / static_cast<double>(dimensions)))),
        layers_across(dimensions == 3 ? std::lround(std::ceil(std::sqrt(side))) : 1),
        words(words_of_point(dimensions)) {}

  TextureSpec residents() const {
    const Index texels = side * layers_across;
    return {
        .name = "a target of each cell", .shape = {texels, words * texels}, .packing = {.channels = words}};
  }

  std::vector<Uniform> over(const Box3& box) const {
    const auto as_floats = [](Point3 point) { return glm::vec3(point.x, point.y, point.z); };
    return {{"corner", as_floats(box.low)},
            {"cells_per_unit", as_floats(cells_per_unit(side, box))},
            {"side", side},
            {"layers_across", layers_across}};
  }

  Index side;
  Index layers_across;
  int words;
};

class GuessAndRecheck {
 public:
  GuessAndRecheck(Workspace& gpu, Index points, Index targets, Index dimensions)
      : target_count_(targets),
        least_(gpu.ping_pong(squares("squared distances", points))),
        farthest_(gpu, ElementType::f32, points, Reduce::Op::max, by_pairs),
        turns_around_a_cell_(dimensions == 3 ? 5 * (5 * 5 + 5 + 1) : 7 * 7 + 7 + 1),
        grid_(targets, dimensions),
        residents_(gpu.scratch(grid_.residents())),
        probes_(gpu.scratch(squares("squared distances from the worst guess", targets))),
        nearest_probe_(gpu, ElementType::f32, targets, Reduce::Op::min, by_pairs),
        recheck_(gpu.program("hausdorff/recheck.frag", {{"DIMENSIONS", dimensions}})),
        scatter_(gpu.program({.fragment = "hausdorff/scatter.frag",
                              .defines = {{"DIMENSIONS", dimensions}},
                              .vertex = "hausdorff/scatter.vert"})),
        guess_(gpu.program("hausdorff/guess.frag", {{"DIMENSIONS", dimensions}})),
        probe_(gpu.program("hausdorff/probe.frag", {{"DIMENSIONS", dimensions}})) {}

  void run(const Texture& points, const Texture& targets, const Box3& box) {
    const std::vector<Uniform> grid = grid_.over(box);
    residents_.fill(2);
    scatter_.draw(
        {.into = residents_, .textures = {{"targets", targets}}, .uniforms = grid, .points = target_count_});
    Pass guess{.into = least_.front(),
               .textures = {{"points", points}, {"targets", targets}, {"residents", residents_}},
               .uniforms = {{"target_count", target_count_}, {"sample_size", sample_size}},
               .turns = turns_around_a_cell_ + sample_size};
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

  static constexpr Index sample_size = 256;

  Index target_count_;
  PingPong least_;
  TreeReduction farthest_;
  Index turns_around_a_cell_;
  CellGrid grid_;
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
