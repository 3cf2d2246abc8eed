// What `envelope` and the measures ask of a device. An evaluation tries a range of functions at a list of
// samples. A sample is a place with a question of four floats, and gets an answer of four floats. The
// measures may work in 3D, where places and points gain a z.
#pragma once

#include <limits>

#include <gpuduel/array.hpp>

#include "geometry/space.hpp"

namespace gpuduel {

/// shaders/envelope/family.glsl is its twin.
enum class Family {
  distance,    ///< (p, q) gives the squared distance from that point.
  plane,       ///< (a, b, c, unused) gives (a x + b y) + c.
  projection,  ///< (p, q) gives p x + q y: the point's dual plane, which is sampled at directions.
};

constexpr int words_of(Family family, int dimensions = 2) {
  return family == Family::plane ? 4 : words_of_point(dimensions);
}

/// How the values at a sample become its answer. A surplus is a count less the evaluation's `rank`.
/// shaders/envelope/combine.glsl is its twin.
enum class Combine {
  /// Answers (least, greatest).
  extremes,
  /// Asks (low, pivot, high). Answers with the last value strictly between low and pivot, the last strictly
  /// between pivot and high (or `beyond` for none), and the surplus of the values up to the pivot.
  bracket,
  /// Asks four limits, and answers with the surplus of the values up to each.
  counts,
  /// Asks (low, high, tie, r). A distance d has the weight -1 if its square is at most low, else `tie` if it
  /// is at most high, else 1. Answers with the weighted sum of the distances, its gradient, and the most that
  /// the terms of negative weight can bend away from their tangents within the radius r. In 3D the gradient
  /// takes three floats, so the first is the sum less that bend; with r = 0 it is the sum.
  sums,
};

/// Above every value.
inline constexpr float beyond = std::numeric_limits<float>::max();

/// Sums are added as floats only in runs this long, and the runs as doubles.
inline constexpr int float_run = 16;

/// Smaller squared distances count as this one where they divide.
inline constexpr float least_squared = 1e-30F;

/// `envelope` takes its grid in bands of at most so many cells, so that their state needs little memory.
inline constexpr Index most_samples = Index{1} << 18;

struct Evaluation {
  Combine combine = Combine::extremes;
  Index samples = 0;
  Index first_function = 0;
  Index functions = 0;
  Index rank = 0;
};

/// How many of `samples` one evaluation may take if it cuts the functions into slices no longer than this, so
/// that the slices' answers need little memory.
Index samples_at_once(Index samples, Index functions, Index longest_slice);

}  // namespace gpuduel
