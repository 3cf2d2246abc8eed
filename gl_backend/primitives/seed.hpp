#pragma once

#include <cstdint>

#include <gpuduel/gl.hpp>

namespace gpuduel::gl {

/// The `uvec2 seed` that a shader gives Philox as its key.
inline Uniform seed_uniform(std::uint64_t seed) {
  return {"seed", glm::uvec2(seed & 0xffffffffU, seed >> 32)};
}

}  // namespace gpuduel::gl
