// Cyclic reduction. Each level takes the odd cells out of every line, until one cell is left. The way back
// finds the odd cells from their neighbours.
#include <span>
#include <vector>

#include "algorithms/implicit_heat/job.hpp"

namespace gpuduel::gl::implicit_heat {

struct Textbook final : DiffusionJob<Packing{}> {
  using DiffusionJob::DiffusionJob;

  struct Level {
    Texture cells;
    Texture y;
  };

  Texture all_cells = equations("equations", shapes.grid.shape());
  std::vector<Level> of_rows = halvings(1);
  std::vector<Level> of_columns = halvings(0);
  Program set_up = gpu.program("implicit_heat/set_up.frag");
  Program halve = gpu.program("implicit_heat/halve.frag");
  Program substitute = gpu.program("implicit_heat/substitute.frag");

  Texture equations(const char* name, const Shape& shape) {
    return gpu.scratch(
        {.name = name, .shape = {shape[0], shape[1], 4}, .packing = rgba, .channels_last = true});
  }

  std::vector<Level> halvings(int axis) {
    std::vector<Level> levels;
    for (Shape shape = shapes.grid.shape(); shape[axis] > 1;) {
      shape[axis] = ceil_div(shape[axis], 2);
      levels.push_back(
          {equations("even equations", shape), gpu.scratch({.name = "even solution", .shape = shape})});
    }
    return levels;
  }

  void solve(const Texture& from, const Texture& into, bool along_rows) override {
    const glm::ivec2 along = along_rows ? glm::ivec2(1, 0) : glm::ivec2(0, 1);
    set_up.draw({.into = all_cells,
                 .textures = {{"grid", from}, {"conductivity", conductivity}},
                 .uniforms = {{"along", along}, {"rate", shapes.rate}}});
    solve_level(all_cells, into, along, along_rows ? of_rows : of_columns);
  }

  void solve_level(const Texture& cells, const Texture& y, glm::ivec2 along, std::span<const Level> shorter) {
    const Texture* of_even = &cells;  // The last level reads none, but a sampler must have a texture.
    if (!shorter.empty()) {
      const Level& even = shorter.front();
      halve.draw({.into = even.cells, .textures = {{"cells", cells}}, .uniforms = {{"along", along}}});
      solve_level(even.cells, even.y, along, shorter.subspan(1));
      of_even = &even.y;
    }
    substitute.draw(
        {.into = y, .textures = {{"cells", cells}, {"of_even", *of_even}}, .uniforms = {{"along", along}}});
  }
};

Variant textbook() { return variant.job<Textbook>({"textbook", "cyclic reduction, a pass for each level"}); }

}  // namespace gpuduel::gl::implicit_heat
