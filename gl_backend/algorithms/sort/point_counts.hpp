// Counting by blending, and the exclusive scan of the counts.
#pragma once

#include "primitives/pyramid_scan.hpp"

namespace gpuduel::gl::sort {

/// A counter is a float, so it stops at 2^24.
class PointCounts {
 public:
  /// The vertex shader sends each point to its counter, in a target of `target_size`.
  PointCounts(Workspace& gpu, Index counters, const char* vertex, const Defines& defines)
      : blended_(gpu.scratch({.name = "blended counts", .shape = {counters}})),
        counts_(gpu.scratch(word_list("counts", counters, rgba))),
        scanned_(gpu.scratch(word_list("scanned counts", counters, rgba))),
        scan_(gpu, counters, {.exclusive = true}),
        add_one_(gpu.program({.fragment = "histogram/one.frag", .defines = defines, .vertex = vertex})),
        to_integers_(gpu.program("sort/whole_counts.frag")) {}

  /// Returns how many points went to lower counters than each, four to a texel.
  const Texture& run(Index points, std::vector<Binding> textures, std::vector<Uniform> uniforms = {}) {
    uniforms.emplace_back("target_size", glm::ivec2(blended_.width(), blended_.height()));
    blended_.clear();
    add_one_.draw({.into = blended_,
                   .textures = std::move(textures),
                   .uniforms = std::move(uniforms),
                   .points = points,
                   .blend = Blend::add});
    to_integers_.draw(
        {.into = counts_, .textures = {{"blended", blended_}}, .uniforms = {{"count", counts_.size()}}});
    scan_.run(counts_, scanned_);
    return scanned_;
  }

 private:
  Texture blended_;
  Texture counts_;
  Texture scanned_;
  PyramidScan scan_;
  Program add_one_;
  Program to_integers_;
};

}  // namespace gpuduel::gl::sort
