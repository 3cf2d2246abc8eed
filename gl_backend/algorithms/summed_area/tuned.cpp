#include <gpuduel/algorithms/summed_area.hpp>
#include <gpuduel/gl.hpp>

#include <vector>

#include "core/plain_job.hpp"
#include "primitives/pyramid_scan.hpp"

namespace gpuduel::gl::summed_area {

/// A pyramid of ever shorter grids serves the scan down the columns, and a PyramidScan the one along the
/// rows.
struct Tuned final : PlainJob<SummedArea, Workspace> {
  using PlainJob::PlainJob;

  static constexpr int band = 8;
  static constexpr Packing in_bands{.channels = 4, .planes = band};
  static constexpr Index band_turns = 2 * band * (PyramidScan::group_texels + 4);

  /// A row for each whole band of the level below.
  struct Level {
    Texture totals;
    Texture scanned;
  };

  Index height = shapes.grid.rows();
  Index groups = ceil_div(shapes.grid.columns(), 4 * PyramidScan::group_texels);
  Texture grid = gpu.input(spec("grid", shapes.grid.shape(), rgba));
  Texture table = gpu.output(spec("table", shapes.grid.shape(), in_bands));
  std::vector<Level> levels = allocate_levels();
  Texture groups_by_band =
      gpu.scratch(spec("group totals by band", {band / 4 * ceil_div(height, band), 4 * groups},
                       {.channels = 4, .planes = band / 4}));
  Texture group_totals = gpu.scratch(spec("group totals", {height, groups}, rgba));
  Texture scanned_groups = gpu.scratch(spec("scanned groups", {height, groups}, rgba));
  PyramidScan along_rows{gpu, groups, {.type = shapes.grid.type(), .rows = height}};

  Program squash = program("summed_area/band_totals.frag");
  Program scan_columns = program("summed_area/columns.frag");
  Program add_groups = program("summed_area/group_totals.frag");
  Program regroup = program("summed_area/regroup.frag");
  Program finish = program("summed_area/band.frag");

  void upload(const Input& input) override { grid.upload(input.grid); }

  void compute() override {
    const Texture& scanned_bands = scan_bands(grid, 0);
    add_groups.draw({.into = groups_by_band,
                     .textures = {{"cells", grid}, {"scanned_bands", scanned_bands}},
                     .turns = band_turns});
    regroup.draw({.into = group_totals, .textures = {{"by_band", groups_by_band}}, .turns = 4});
    along_rows.run(group_totals, scanned_groups);
    finish.draw(
        {.into = table,
         .textures = {{"cells", grid}, {"scanned_bands", scanned_bands}, {"scanned_groups", scanned_groups}},
         .turns = band_turns});
  }

  Output download() override { return {.table = table.download()}; }

  /// The column scan of the totals of the bands of `cells`. The top level has no rows, and only fills a
  /// sampler.
  const Texture& scan_bands(const Texture& cells, std::size_t level) const {
    const Level& above = levels[level];
    if (level + 1 < levels.size()) {
      squash.draw({.into = above.totals, .textures = {{"cells", cells}}});
      scan_columns.draw(
          {.into = above.scanned,
           .textures = {{"cells", above.totals}, {"scanned_bands", scan_bands(above.totals, level + 1)}},
           .turns = 2 * band});
    }
    return above.scanned;
  }

  std::vector<Level> allocate_levels() const {
    std::vector<Level> made;
    Shape shape = shapes.grid.shape();
    do {
      shape.front() /= band;
      made.push_back({gpu.scratch(spec("band totals", shape, rgba)),
                      gpu.scratch(spec("scanned bands", shape, in_bands))});
    } while (shape.front() > 0);
    return made;
  }

  TextureSpec spec(const char* name, const Shape& shape, Packing packing) const {
    return {.name = name, .type = shapes.grid.type(), .shape = shape, .packing = packing, .as_bits = true};
  }

  Program program(const char* shader) const {
    Defines defines = along_rows.defines();
    defines["BAND"] = band;
    return gpu.program(shader, defines);
  }
};

Variant tuned() {
  return variant.job<Tuned>({.name = "tuned",
                             .idea = "pyramids in both directions, and 32 cells a fragment",
                             .rule = Rule::identical});
}

}  // namespace gpuduel::gl::summed_area
