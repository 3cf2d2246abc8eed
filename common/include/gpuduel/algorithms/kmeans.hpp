#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <gpuduel/array.hpp>

namespace gpuduel {

struct Algorithm;

/// Lloyd's algorithm from k-means++ starts.
struct KMeans {
  static constexpr std::string_view name = "kmeans";

  struct Input {
    /// One row for each point, with 1 to 128 columns.
    Array<double> points;
    /// Unset: the rows of `init`, or else 8.
    std::optional<std::int32_t> k;
    /// The most times that the centres move.
    std::int32_t iterations = 300;
    std::int32_t restarts = 20;
    std::uint64_t seed = 1;
    /// If not empty, one row for each centre of the only start.
    Array<double> init;
  };

  /// The first restart with the least inertia.
  struct Output {
    /// The nearest centre; of several, the first.
    Array<std::int32_t> labels;
    Array<double> centres;
    /// The sum of squared distances to the nearest centre.
    double inertia = 0;
    /// How many times the centres were moved.
    std::int32_t iterations = 0;
  };

  static Algorithm contract();
};

}  // namespace gpuduel
