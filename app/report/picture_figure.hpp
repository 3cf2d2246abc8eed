// What `run -o FILE.svg` writes.
#pragma once

#include <string>

#include <gpuduel/picture.hpp>

namespace gpuduel::app::report {

/// An SVG file: the pixels, with the annotations around and over them.
std::string picture_figure(const Picture& picture);

/// A list's values against their places. Each column of pixels spans the finite values that fall in it.
Picture plot_of_list(const AnyArray& list);

}  // namespace gpuduel::app::report
