#pragma once

#include <string>

#include <gpuduel/picture.hpp>

namespace gpuduel {

/// The bytes of a PNG file.
std::string encode_png(const Picture& picture);

}  // namespace gpuduel
