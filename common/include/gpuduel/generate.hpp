#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <gpuduel/array.hpp>

namespace gpuduel {

/// What a generator is asked for. The same recipe gives the same bits on every machine.
struct Recipe {
  /// The numbers of `--size`, in the order written.
  std::vector<Index> size;
  std::string pattern = "uniform";
  ElementType type = ElementType::f32;
  std::uint64_t seed = 1;

  /// N, or W times H.
  Index length() const;

  /// {H, W} from WxH, or a square from N.
  Shape grid() const;

  /// The same recipe with unrelated random numbers, for a second array.
  Recipe next() const;
};

/// Random bits as a pure function of a seed and a position (SplitMix64, by Steele, Lea and Flood).
std::uint64_t random_bits(std::uint64_t seed, Index position);

/// Uniform in [0, 1).
double random_fraction(std::uint64_t seed, Index position);

/// uniform, signed, sorted, reversed, constant, few, wide, tiny, near-one and special.
std::vector<std::string> value_patterns();
AnyArray generate_values(const Recipe& recipe, const Shape& shape);

/// uniform, clustered, lattice, duplicates, collinear, cocircular and far.
std::vector<std::string> point_patterns();
Array<double> generate_points(const Recipe& recipe, Index count, Index dimensions = 2);

/// Test sizes: 1, primes, and both sides of warp, tile and texture-width borders.
std::vector<std::string> edge_lengths();
std::vector<std::string> edge_grids();

}  // namespace gpuduel
