#include "primitives/box_pyramid.hpp"

#include <algorithm>

namespace gpuduel::gl {

BoxPyramid::Levels::Levels(Index points, Index fold) : sizes{points}, starts{0} {
  do {
    Index& length = lengths.at(sizes.size() % 2);
    sizes.push_back(ceil_div(sizes.back(), 4));
    starts.push_back(length);
    length += round_up(sizes.back(), fold);
  } while (sizes.back() > 1);
}

BoxPyramid::BoxPyramid(Workspace& gpu, Index points, Index dimensions)
    : fold_(gpu.fold()),
      levels_(points, fold_),
      by_parity_{gpu.scratch(box_list("even levels", levels_.lengths[0], dimensions)),
                 gpu.scratch(box_list("odd levels", levels_.lengths[1], dimensions))},
      from_points_(gpu.program("tree/pyramid_level.frag", {{"FROM_POINTS", 1}})),
      from_boxes_(gpu.program("tree/pyramid_level.frag", {{"FROM_POINTS", 0}})) {}

void BoxPyramid::build(const Texture& points) const {
  for (std::size_t level = 1; level < levels_.sizes.size(); ++level) {
    const Index size = levels_.sizes[level];
    (level == 1 ? from_points_ : from_boxes_)
        .draw({.into = by_parity_.at(level % 2),
               .textures = {{"below", level == 1 ? points : by_parity_.at(1 - level % 2)}},
               .uniforms = {{"start", levels_.starts[level]},
                            {"start_below", levels_.starts[level - 1]},
                            {"size_below", levels_.sizes[level - 1]}},
               .region = Region{.y = static_cast<int>(levels_.starts[level] / fold_),
                                .width = static_cast<int>(std::min<Index>(size, fold_)),
                                .height = static_cast<int>(ceil_div(size, fold_))}});
  }
}

void BoxPyramid::draw(const Program& program, const Texture& points, Pass pass) const {
  pass.textures.insert(pass.textures.end(),
                       {{"points", points}, {"even_levels", by_parity_[0]}, {"odd_levels", by_parity_[1]}});
  pass.uniforms.insert(pass.uniforms.end(), {{"level_starts", levels_.starts},
                                             {"top_level", std::ssize(levels_.starts) - 1},
                                             {"count", levels_.sizes.front()}});
  program.draw(pass);
}

}  // namespace gpuduel::gl
