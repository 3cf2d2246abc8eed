// GLSL, CUDA and C++ source as highlighted HTML.
#pragma once

#include <string_view>

#include "report/markup.hpp"

namespace gpuduel::app::report {

/// A `pre` element with numbered lines.
Markup whole_listing(std::string_view source);

/// The same without the host's code. Where comments such as "// Textbook: ..." head the parts of a file, only
/// the part of the variant with this name, unless that is empty.
Markup kernel_listing(std::string_view source, std::string_view variant_name);

}  // namespace gpuduel::app::report
