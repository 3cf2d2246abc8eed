#pragma once

#include <gpuduel/algorithms/hausdorff.hpp>
#include <gpuduel/picture.hpp>

namespace gpuduel {

/// Both sets, and the pair that is farthest apart.
Picture draw_hausdorff(const Hausdorff::Input& input, const Hausdorff::Output& output);

}  // namespace gpuduel
