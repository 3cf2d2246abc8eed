// The host's side of "colour/order.glsl".
#pragma once

#include <cstdint>
#include <vector>

#include <gpuduel/algorithms/colour.hpp>
#include <gpuduel/gl.hpp>

namespace gpuduel::gl::colour {

inline std::vector<Uniform> with_order(const Colouring::Input& options, std::vector<Uniform> more) {
  const glm::uvec2 seed(static_cast<std::uint32_t>(options.seed),
                        static_cast<std::uint32_t>(options.seed >> 32));
  more.insert(more.end(), {{"seed", seed}, {"by_degree", options.order == Colouring::Order::degree}});
  return more;
}

}  // namespace gpuduel::gl::colour
