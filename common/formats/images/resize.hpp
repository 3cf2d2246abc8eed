#pragma once

#include <gpuduel/picture.hpp>

namespace gpuduel {

/// Shrinks by taking means, and enlarges by repeating pixels.
Picture resized(const Picture& picture, int width, int height);

}  // namespace gpuduel
