#pragma once

#include <any>
#include <optional>
#include <span>

#include <gpuduel/results.hpp>

namespace gpuduel {

/// Nothing unless the algorithm has a picture of its own, or its first output is a grid. The variants' names
/// are left to the caller.
std::optional<OutputPictures> picture_outputs(const Algorithm& algorithm, const std::any& input,
                                              const std::any& gl_output, const std::any& cuda_output);

struct PicturedPair {
  /// On one scale of colours.
  Picture first;
  Picture second;
  /// Black where they agree. Channels 0 to 2 show as red, green and blue, and a fourth or only one as grey.
  Picture difference;
};

/// Of two arrays of one type and one shape, H × W × C. With `bounds`, values agree if they are that close.
PicturedPair picture_pair(const AnyArray& first, const AnyArray& second, std::span<const double> bounds = {});

}  // namespace gpuduel
