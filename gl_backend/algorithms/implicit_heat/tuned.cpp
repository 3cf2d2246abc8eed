// "implicit_heat/run.glsl" explains the layout.
#include <span>
#include <vector>

#include "algorithms/implicit_heat/job.hpp"

namespace gpuduel::gl::implicit_heat {

inline constexpr Packing in_tiles{.channels = 4, .planes = 4};

struct Tuned final : DiffusionJob<in_tiles> {
  using DiffusionJob::DiffusionJob;

  enum class Source { rows, columns, joints };
  static constexpr Index turns = 48;

  /// The two passes for one source of equations.
  struct Passes {
    Program write_joints;
    Program fill_runs;
  };

  /// The first cells of the runs of the level below, with a column for each line.
  struct Joints {
    Index length;
    Texture equations;
    Texture y;
  };

  std::vector<Joints> of_rows = levels(shapes.grid.rows(), shapes.grid.columns());
  std::vector<Joints> of_columns = levels(shapes.grid.columns(), shapes.grid.rows());
  Passes for_rows = passes(Source::rows);
  Passes for_columns = passes(Source::columns);
  Passes for_joints = passes(Source::joints);

  std::vector<Joints> levels(Index lines, Index length) {
    std::vector<Joints> made;
    do {
      length = ceil_div(length, 4);
      made.push_back(
          {length,
           gpu.scratch(
               {.name = "joints", .shape = {3 * length, lines}, .packing = {.channels = 4, .planes = 3}}),
           gpu.scratch({.name = "joints' solution", .shape = {length, lines}, .packing = in_tiles})});
    } while (length > 1);
    return made;
  }

  Passes passes(Source source) {
    const Defines defines{{"SOURCE", static_cast<Index>(source)}};
    return {gpu.program("implicit_heat/joints.frag", defines),
            gpu.program("implicit_heat/fill_runs.frag", defines)};
  }

  void solve(const Texture& from, const Texture& into, bool along_rows) override {
    const Index length = along_rows ? shapes.grid.columns() : shapes.grid.rows();
    solve_level(along_rows ? for_rows : for_columns,
                {.into = into,
                 .textures = {{"cells", from}, {"conductivity", conductivity}},
                 .uniforms = {{"line_length", length}, {"rate", shapes.rate}},
                 .turns = turns},
                along_rows ? of_rows : of_columns);
  }

  /// `pass` names the equations and the target.
  void solve_level(const Passes& programs, Pass pass, std::span<const Joints> shorter) {
    const Joints& joints = shorter.front();
    programs.write_joints.draw(
        {.into = joints.equations, .textures = pass.textures, .uniforms = pass.uniforms, .turns = turns});
    if (joints.length > 1) {
      solve_level(for_joints,
                  {.into = joints.y,
                   .textures = {{"cells", joints.equations}},
                   .uniforms = {{"line_length", joints.length}},
                   .turns = turns},
                  shorter.subspan(1));
    }
    pass.textures.push_back({"joints", joints.length > 1 ? joints.y : joints.equations});
    programs.fill_runs.draw(pass);
  }
};

Variant tuned() { return variant.job<Tuned>({"tuned", "two levels a pass, and 4 x 4 cells a fragment"}); }

}  // namespace gpuduel::gl::implicit_heat
