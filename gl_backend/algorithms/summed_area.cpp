#include <gpuduel/algorithms/summed_area.hpp>
#include <gpuduel/gl.hpp>

#include "numerics/doubling.hpp"
#include "primitives/pyramid_scan.hpp"

namespace gpuduel::gl {
namespace {

TextureSpec grid_like(const char* name, const AnyArray& grid, Packing packing = {}) {
  return {.name = name, .type = grid.type(), .shape = grid.shape(), .packing = packing, .as_bits = true};
}

/// Log-step scans along the rows, and then down the columns.
class LogStepTable {
 public:
  static constexpr Packing grid_packing{};
  static constexpr Packing table_packing{};

  LogStepTable(Workspace& gpu, const AnyArray& grid)
      : steps_(doubling_steps(grid.rows(), grid.columns())),
        step_(gpu.program("summed_area/log_step.frag", scan_defines(grid.type(), Scan::Op::sum))),
        spare_(gpu.scratch(grid_like("partial table", grid))) {}

  void run(const Texture& grid, const Texture& table) const {
    const Texture* source = &grid;
    for (const DoublingStep& step : steps_) {
      const Texture& target = step.writes_result ? table : spare_;
      step_.draw({.into = target,
                  .textures = {{"cells", *source}},
                  .uniforms = {{"back", glm::ivec2(step.left, step.up)}}});
      source = &target;
    }
  }

 private:
  std::vector<DoublingStep> steps_;
  Program step_;
  Texture spare_;
};

/// A pyramid of ever shorter grids, each of which also has a pyramid along its rows.
class BandTable {
 public:
  static constexpr int band = 8;
  static constexpr Packing grid_packing = rgba;
  static constexpr Packing table_packing{.channels = 4, .planes = band};

  BandTable(Workspace& gpu, const AnyArray& grid) : BandTable(gpu, grid, squashed(grid)) {}

  void run(const Texture& grid, const Texture& table) const {
    if (of_bands_) {
      squash_.draw({.into = band_totals_, .textures = {{"cells", grid}}, .turns = band});
      of_bands_->run(band_totals_, table_of_bands_);
    }
    finish_.draw({.into = table,
                  .textures = {{"cells", grid},
                               {"scanned_groups", rows_.scan_groups(grid)},
                               {"table_of_bands", table_of_bands_}},
                  .turns = band * (PyramidScan::turns + 1)});
  }

 private:
  BandTable(Workspace& gpu, const AnyArray& grid, const AnyArray& bands)
      : rows_(gpu, grid.columns(), {.type = grid.type(), .rows = grid.rows()}),
        squash_(gpu.program("summed_area/band_totals.frag", defines())),
        finish_(gpu.program("summed_area/band.frag", defines())),
        band_totals_(gpu.scratch(grid_like("band totals", bands, grid_packing))),
        table_of_bands_(gpu.scratch(grid_like("table of bands", bands, table_packing))),
        of_bands_(bands.size() > 0 ? std::make_unique<BandTable>(gpu, bands) : nullptr) {}

  /// No band lies below the last, so its total is left out.
  static AnyArray squashed(const AnyArray& grid) {
    return AnyArray::shape_only(grid.type(), {(grid.rows() - 1) / band, grid.columns()});
  }

  Defines defines() const {
    Defines defines = rows_.defines();
    defines["BAND"] = band;
    return defines;
  }

  PyramidScan rows_;
  Program squash_;
  Program finish_;
  Texture band_totals_;
  Texture table_of_bands_;
  std::unique_ptr<BandTable> of_bands_;
};

template <class Method>
class TableJob final : public Job<SummedArea> {
 public:
  TableJob(Workspace& gpu, const Input& shapes)
      : grid_(gpu.input(grid_like("grid", shapes.grid, Method::grid_packing))),
        table_(gpu.output(grid_like("table", shapes.grid, Method::table_packing))),
        method_(gpu, shapes.grid) {}

  void upload(const Input& input) override { grid_.upload(input.grid); }
  void compute() override { method_.run(grid_, table_); }
  Output download() override { return {.table = table_.download()}; }

 private:
  Texture grid_;
  Texture table_;
  Method method_;
};

}  // namespace

void add_summed_area(Registry& registry) {
  const std::string schedule = "gl_backend/algorithms/summed_area.cpp";
  registry.add(variant.job<TableJob<LogStepTable>>({"textbook",
                                                    "log-step scans along the rows, then down the columns",
                                                    {"shaders/summed_area/log_step.frag", schedule}}));
  registry.add(variant.job<TableJob<BandTable>>(
      {"tuned",
       "pyramids in both directions, and 32 cells a fragment",
       {"shaders/summed_area/band.frag", "shaders/summed_area/band_totals.frag", "shaders/scan/pyramid.glsl",
        schedule}}));
}

}  // namespace gpuduel::gl
