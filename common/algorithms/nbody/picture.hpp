#pragma once

#include <string>

#include <gpuduel/algorithms/nbody.hpp>
#include <gpuduel/picture.hpp>

namespace gpuduel {

/// The number of bodies and the strongest field, in one line.
std::string describe_field(const NBody::Output& output);

/// The bodies, and at some of them an arrow along the field.
Picture draw_field(const NBody::Input& input, const NBody::Output& output);

}  // namespace gpuduel
