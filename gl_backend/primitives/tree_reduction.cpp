#include "primitives/tree_reduction.hpp"

#include <algorithm>

namespace gpuduel::gl {
namespace {

Defines with_planes(Defines defines, Index planes) {
  defines.emplace("PLANES", planes);
  return defines;
}

}  // namespace

TreeReduction::TreeReduction(Workspace& gpu, ElementType type, Index count, Reduce::Op op,
                             const TreeMethod& method)
    : operation_{.op = op, .type = type},
      count_(count),
      first_pass_(gpu.program(method.shader, with_planes(operation_.first_defines(), method.packing.planes))),
      later_pass_(gpu.program(method.shader, with_planes(operation_.later_defines(), 1))) {
  Index texels = ceil_div(count, method.packing.channels);
  do {
    const bool reads_planes = levels_.empty() && method.packing.planes > 1;
    texels = std::max<Index>(
        ceil_div(texels, reads_planes ? method.packing.planes : method.texels_per_fragment), 1);
    levels_.push_back(texels == 1 ? gpu.output(operation_.partials("value", 1))
                                  : gpu.scratch(operation_.partials("partials", texels)));
  } while (texels > 1);
}

const Texture& TreeReduction::run(const Texture& values) const {
  first_pass_.draw(
      {.into = levels_.front(), .textures = {{"source", values}}, .uniforms = {{"count", count_}}});
  for (std::size_t level = 1; level < levels_.size(); ++level) {
    const Texture& below = levels_[level - 1];
    later_pass_.draw(
        {.into = levels_[level], .textures = {{"source", below}}, .uniforms = {{"count", below.size()}}});
  }
  return levels_.back();
}

}  // namespace gpuduel::gl
