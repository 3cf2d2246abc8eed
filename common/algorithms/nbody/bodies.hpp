// The bodies as every backend sees them, and the constants of the multipole method.
#pragma once

#include <gpuduel/algorithms/nbody.hpp>

namespace gpuduel {

inline constexpr int most_terms = 16;

/// The length that a body's error may have, as a share of the sum of its terms' lengths. The first part is a
/// series' remainder. The second is for rounding: proved for the direct sum, and measured for multipoles.
constexpr double error_allowance(int terms) { return 1.0 / (1 << terms) + 0x1p-15; }

/// Only some nodes hold a series, or the series would take ten times the memory of the bodies. Every
/// `sample_gap`th sorted body is a sample, and slot j holds the series of the smallest node that has both of
/// the samples j and j + 1. Any other node is small, or has a child of fewer than `sample_gap` bodies.
inline constexpr int sample_gap = 8;

constexpr Index series_slots(Index bodies) { return (bodies - 1) / sample_gap; }

/// Throws InputError unless the bodies can be placed, and their field fits a double.
void require_placeable(const NBody::Input& input);

struct PlacedBodies {
  explicit PlacedBodies(const NBody::Input& input);

  /// x, y, mass and 0 for each body. The coordinates are multiples of 2^-25 within 1/4 of the origin, so
  /// their differences are exact floats. The largest mass is between 1 and 2 in size.
  Array<float> words;
  /// Turns the field of these bodies into the input's units.
  double unscale;
};

/// From x and y of the field at each placed body.
NBody::Output field_in_input_units(const Array<float>& placed_field, double unscale);

}  // namespace gpuduel
