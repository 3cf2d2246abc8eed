#pragma once

#include <string>

#include <gpuduel/algorithms/tree.hpp>
#include <gpuduel/picture.hpp>

namespace gpuduel {

/// The number of points and of levels, in one line.
std::string describe_tree(const Tree::Output& output);

/// The points along their curve, and the boxes of the top levels. Points in 3D are seen along z.
Picture draw_tree(const Tree::Input& input, const Tree::Output& output);

}  // namespace gpuduel
