// Whether the programs of an autograder can start on Gradescope's default image.
#pragma once

#include <optional>

#include "lab/files.hpp"

namespace gpuduel::lab {

/// Says what the package's programs and libraries need that the image lacks, and what to do about it.
std::optional<std::string> base_image_warning(const Files& package);

}  // namespace gpuduel::lab
