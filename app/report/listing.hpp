// GLSL, CUDA and C++ source as highlighted HTML.
#pragma once

#include <string_view>

#include "report/markup.hpp"

namespace gpuduel::app::report {

enum class Extent {
  whole,
  /// From the first device function to the end of the last kernel. Everything, in a file without a kernel.
  kernels
};

/// A `pre` element, with the file's own line numbers.
Markup listing_of(std::string_view source, Extent extent);

}  // namespace gpuduel::app::report
