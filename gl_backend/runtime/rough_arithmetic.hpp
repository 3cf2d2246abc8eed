// Makes any driver take roots and quotients as roughly as some real ones do, to test shaders against them.
#pragma once

#include <optional>
#include <string>

namespace gpuduel::gl {

/// The relative error that GPUDUEL_GL_ARITHMETIC asks for, in units of 2^-23: -1, 0 or 1. Nothing if unset.
std::optional<int> chosen_roughness();

/// A line of GLSL whose roots and quotients call shaders/runtime/rough.glsl. Divisions by a constant stay,
/// since they may stand where no function can be called.
std::string with_rough_arithmetic(std::string line);

}  // namespace gpuduel::gl
