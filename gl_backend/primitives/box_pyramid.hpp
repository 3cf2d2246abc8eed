// Boxes around 4, 16, 64... neighbours in a list of points, from which a shader gets the box of any range.
#pragma once

#include <vector>

#include "primitives/tree_lists.hpp"

namespace gpuduel::gl {

/// Level 0 is the points. A pass may not sample its target, so odd and even levels lie in different textures.
class BoxPyramid {
 public:
  /// Of `box_of_range` in "tree/pyramid.glsl".
  static constexpr Index turns = 128;

  BoxPyramid(Workspace& gpu, Index points, Index dimensions);

  void build(const Texture& points) const;

  /// Draws with a shader that includes that file. `points` is what the pyramid was built from.
  void draw(const Program& program, const Texture& points, Pass pass) const;

 private:
  /// Each starts a row of its texture.
  struct Levels {
    Levels(Index points, Index fold);

    std::vector<Index> sizes;
    std::vector<Index> starts;
    /// Of the textures of the even and of the odd levels.
    std::array<Index, 2> lengths{};
  };

  int fold_;
  Levels levels_;
  std::array<Texture, 2> by_parity_;
  Program from_points_;
  Program from_boxes_;
};

}  // namespace gpuduel::gl
