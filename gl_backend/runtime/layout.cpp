#include "runtime/layout.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/error.hpp>

namespace gpuduel::gl {

Layout::Layout(const TextureSpec& spec, int fold, int max_side)
    : packing_(spec.packing), words_(element_count(spec.shape) * size_of(spec.type) / 4) {
  constexpr int most_targets = 8;  // What OpenGL 4.1 promises.
  if ((channels() != 1 && channels() != 2 && channels() != 4) || planes() < 1 || planes() > most_targets) {
    throw std::logic_error(fmt::format("'{}' must have 1, 2 or 4 channels and 1 to 8 planes", spec.name));
  }

  if (spec.channels_last &&
      (spec.shape.size() != 3 || spec.shape.back() * size_of(spec.type) != Index{4} * channels()))
    throw std::logic_error(
        fmt::format("'{}' must be H x W x C, with the channels of its packing", spec.name));

  // An empty array still gets one texel, so that it can be bound.
  const Index fragments = std::max<Index>(ceil_div(words_, Index{channels()} * planes()), 1);
  Index across = std::min<Index>(fragments, fold);
  Index down = ceil_div(fragments, fold);
  if ((spec.shape.size() == 2 || spec.channels_last) && !spec.folded && words_ > 0) {
    grid_row_words_ = words_ / spec.shape.front();
    across = ceil_div(grid_row_words_, channels());
    down = ceil_div(spec.shape.front(), planes());
  } else if (down > max_side && fold < max_side) {
    throw ListTooLong();
  }
  if (across > max_side || down > max_side) {
    throw Unsupported(
        fmt::format("'{}' of shape ({}) needs a {}x{} texture, and this OpenGL device's largest is {}x{}",
                    spec.name, fmt::join(spec.shape, ", "), across, down, max_side, max_side));
  }
  width_ = static_cast<int>(across);
  height_ = static_cast<int>(down);
}

}  // namespace gpuduel::gl
