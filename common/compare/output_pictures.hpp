#pragma once

#include <any>
#include <optional>

#include <gpuduel/results.hpp>

namespace gpuduel {

/// Nothing unless the algorithm has a picture of its own, or its first output is a grid. The variants' names
/// are left to the caller.
std::optional<OutputPictures> picture_outputs(const Algorithm& algorithm, const std::any& input,
                                              const std::any& gl_output, const std::any& cuda_output);

}  // namespace gpuduel
