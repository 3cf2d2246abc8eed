// Drops points inside the hull: those that have, in every orthant, another that lies at least as far that way
// along every axis. docs/algorithms/measures.md says why that changes no bit.
#pragma once

#include <cstdint>
#include <vector>

#include <glm/vec3.hpp>

#include "algorithms/measures/measure.hpp"
#include "geometry/two_sets.hpp"
#include "primitives/pyramid_scan.hpp"
#include "primitives/sample_lists.hpp"
#include "primitives/values.hpp"

namespace gpuduel::gl::measures {

class OuterPoints {
 public:
  /// Fewer points are evaluated sooner than they are sifted. A search for a least value in 3D evaluates them
  /// far more often than any other.
  static bool suits(const measure::Description& measure, Index points, int dimensions) {
    return measure.needs_only_hull && points >= (dimensions == 3 && !measure.seeks_largest ? 16384 : 131072);
  }

  OuterPoints(Workspace& gpu, Index points, int dimensions)
      : dimensions_(dimensions),
        side_(dimensions == 3 ? 32 : 256),
        roofs_(gpu.scratch(quad_list("roofs", 2 * side_ * (dimensions == 3 ? 3 * side_ : 2)))),
        masks_(gpu.scratch(word_list("masks", 4 * ceil_div(points, 128), rgba))),
        counts_(gpu.scratch(word_list("counts", masks_.size(), rgba))),
        kept_so_far_(gpu.scratch(word_list("kept so far", masks_.size(), rgba))),
        kept_(gpu.scratch({.name = "outer points",
                           .shape = {words_of_point(dimensions) * points},
                           .packing = {.channels = words_of_point(dimensions)}})),
        find_roofs_(gpu.program("measures/roofs.frag",
                                {{"DIMENSIONS", dimensions}, {"SIDE", side_}, {"WITNESSES", witnesses}})),
        mark_(gpu.program("measures/mark_outer.frag", {{"DIMENSIONS", dimensions}, {"SIDE", side_}})),
        scan_(gpu, masks_.size()),
        gather_(gpu.program("measures/gather_outer.frag")) {}

  /// Lists the uncovered ones of `count` points from `first` on, at the same place of kept(), and counts
  /// them.
  Index sift(const Texture& points, Index first, Index count, const Box3& box) const {
    const auto as_floats = [](Point3 point) { return glm::vec3(point.x, point.y, point.z); };
    std::vector<Uniform> uniforms{{"first_point", first},
                                  {"point_count", count},
                                  {"corner", as_floats(box.low)},
                                  {"cells_per_unit", as_floats(cells_per_unit(side_, box))}};
    find_roofs_.draw(
        {.into = roofs_, .textures = {{"points", points}}, .uniforms = uniforms, .turns = witnesses});
    uniforms.emplace_back("mask_count", masks_.size());
    mark_.draw({.into = {masks_, counts_},
                .textures = {{"points", points}, {"roofs", roofs_}},
                .uniforms = uniforms,
                .turns = 4 + Index{128} * (1 + dimensions_)});
    scan_.run(counts_, kept_so_far_);
    const Index kept = kept_so_far_.download<std::uint32_t>().values().back();
    gather_.draw({.into = kept_,
                  .textures = {{"points", points}, {"masks", masks_}, {"kept_so_far", kept_so_far_}},
                  .uniforms = {{"first_point", first}, {"kept_count", kept}, {"mask_count", masks_.size()}},
                  .turns = 64,
                  .region = start_of(kept_, first + kept)});
    return kept;
  }

  const Texture& kept() const { return kept_; }

 private:
  static constexpr Index witnesses = 4096;

  int dimensions_;
  Index side_;
  Texture roofs_;
  Texture masks_;
  Texture counts_;
  Texture kept_so_far_;
  Texture kept_;
  Program find_roofs_;
  Program mark_;
  PyramidScan scan_;
  Program gather_;
};

}  // namespace gpuduel::gl::measures
