// Moves a texture's words between host and device, a band of rows at a time. A large texture goes through a
// mapped buffer, which several threads fill or empty, and which the GPU copies without the driver's help.
#pragma once

#include <cstdint>
#include <functional>

#include "runtime/layout.hpp"

namespace gpuduel::gl {

struct Band {
  int plane;
  int first_row;
  int rows;
};

/// Makes the OpenGL call for one band, with `pixels` as its last argument.
using BandCall = std::function<void(const Band& band, void* pixels)>;

/// `fill_row` writes every word of one row. It is called on several threads, and may not use OpenGL.
void send_in_bands(const Layout& layout,
                   const std::function<void(int plane, int row, std::uint32_t*)>& fill_row,
                   const BandCall& write_band);

/// The same holds for `take_row`.
void receive_in_bands(const Layout& layout, const BandCall& read_band,
                      const std::function<void(int plane, int row, const std::uint32_t*)>& take_row);

}  // namespace gpuduel::gl
