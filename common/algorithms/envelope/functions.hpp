// The floats that every backend of `envelope` starts from.
#pragma once

#include <cstdint>

#include <gpuduel/algorithms/envelope.hpp>

#include "geometry/evaluation.hpp"

namespace gpuduel {

/// These three need only shapes and options.
Family family_of(const Envelope::Input& input);
Index rank_of(const Envelope::Input& input);
/// Whether the tuned variants should drop functions tile by tile.
bool repays_culling(const Envelope::Input& input);

Bounds bounds_of(const Envelope::Input& input);

struct PlacedFunctions {
  explicit PlacedFunctions(const Envelope::Input& input);

  /// words_of(family) floats each, shuffled without looking at them. So the last function to pass a test is a
  /// random one of those that pass, which is all the randomness that QuickSelect needs.
  Array<float> functions;
  Array<float> xs;
  Array<float> ys;
  /// Turns a distance back into the original units.
  float unscale = 1;
};

/// From the results of an argmin and an argmax over the field; see extreme.hpp.
Envelope::Output envelope_output(Array<float> field, std::uint64_t least, std::uint64_t greatest,
                                 Index passes);

}  // namespace gpuduel
