#include <gpuduel/algorithms/summed_area.hpp>
#include <gpuduel/gl.hpp>

#include <memory>

#include "core/plain_job.hpp"
#include "primitives/pyramid_scan.hpp"

namespace gpuduel::gl::summed_area {

static TextureSpec grid_like(const char* name, const AnyArray& grid, Packing packing) {
  return {.name = name, .type = grid.type(), .shape = grid.shape(), .packing = packing, .as_bits = true};
}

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
        finish_(gpu.program("summed_area/band.frag", defines())),
        squash_(gpu.program("summed_area/band_totals.frag", defines())),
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
  Program finish_;
  Program squash_;
  Texture band_totals_;
  Texture table_of_bands_;
  std::unique_ptr<BandTable> of_bands_;
};

struct Tuned final : PlainJob<SummedArea, Workspace> {
  using PlainJob::PlainJob;

  Texture grid = gpu.input(grid_like("grid", shapes.grid, BandTable::grid_packing));
  Texture table = gpu.output(grid_like("table", shapes.grid, BandTable::table_packing));
  BandTable bands{gpu, shapes.grid};

  void upload(const Input& input) override { grid.upload(input.grid); }
  void compute() override { bands.run(grid, table); }
  Output download() override { return {.table = table.download()}; }
};

Variant tuned() {
  return variant.job<Tuned>({"tuned", "pyramids in both directions, and 32 cells a fragment"});
}

}  // namespace gpuduel::gl::summed_area
