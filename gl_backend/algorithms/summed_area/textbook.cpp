#include <gpuduel/algorithms/summed_area.hpp>
#include <gpuduel/gl.hpp>

#include <vector>

#include "core/plain_job.hpp"
#include "numerics/doubling.hpp"
#include "primitives/values.hpp"

namespace gpuduel::gl::summed_area {

struct Textbook final : PlainJob<SummedArea, Workspace> {
  using PlainJob::PlainJob;

  Texture grid = gpu.input(spec("grid"));
  Texture table = gpu.output(spec("table"));
  Texture spare = gpu.scratch(spec("partial table"));
  Program add_earlier_cell = gpu.program("summed_area/log_step.frag", {type_define(shapes.grid.type())});
  std::vector<DoublingStep> steps = doubling_steps(shapes.grid.rows(), shapes.grid.columns());

  void upload(const Input& input) override { grid.upload(input.grid); }

  void compute() override {
    const Texture* from = &grid;
    for (const DoublingStep& step : steps) {
      const Texture& to = step.writes_result ? table : spare;
      add_earlier_cell.draw({.into = to,
                             .textures = {{"cells", *from}},
                             .uniforms = {{"back", glm::ivec2(step.left, step.up)}}});
      from = &to;
    }
  }

  Output download() override { return {.table = table.download()}; }

  TextureSpec spec(const char* name) const {
    return {.name = name, .type = shapes.grid.type(), .shape = shapes.grid.shape(), .as_bits = true};
  }
};

Variant textbook() {
  return variant.job<Textbook>({"textbook", "log-step scans along the rows, then down the columns"});
}

}  // namespace gpuduel::gl::summed_area
