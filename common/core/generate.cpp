#include <gpuduel/generate.hpp>

#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <type_traits>

#include <gpuduel/error.hpp>
#include <gpuduel/option.hpp>
#include <gpuduel/reference.hpp>

#include "core/host_memory.hpp"
#include "core/words.hpp"

namespace gpuduel {
namespace {

enum class ValuePattern {
  uniform,
  with_sign,
  sorted,
  reversed,
  constant,
  few,
  wide,
  tiny,
  near_one,
  special
};
enum class PointPattern { uniform, clustered, lattice, duplicates, collinear, cocircular, far };

std::uint64_t mix(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31);
}

/// Everything that one generated value may depend on.
struct Draw {
  std::uint64_t seed;
  Index position;
  Index count;

  std::uint64_t bits() const { return random_bits(seed, position); }
  float fraction() const { return static_cast<float>(bits() >> 40) * 0x1p-24F; }
  double rising() const {
    return (static_cast<double>(position) + random_fraction(seed, position)) / static_cast<double>(count);
  }
  Draw mirrored() const { return {.seed = seed, .position = count - 1 - position, .count = count}; }
  Draw first() const { return {.seed = seed, .position = 0, .count = count}; }

  /// A float of either sign whose biased exponent is one of `choices` from `lowest` up.
  float with_exponent(std::uint32_t lowest, std::uint32_t choices) const {
    const auto exponent = lowest + static_cast<std::uint32_t>(bits() >> 32) % choices;
    return std::bit_cast<float>((static_cast<std::uint32_t>(bits()) & 0x807fffffU) | exponent << 23);
  }
};

float draw_float(ValuePattern pattern, const Draw& draw) {
  // Zeros, subnormals and the largest floats, then infinities, then NaNs of both signs.
  constexpr std::array<std::uint32_t, 12> oddities{0,          0x80000000, 1,          0x807fffff,
                                                   0x00800000, 0x80000001, 0x7e7fffff, 0xfe7fffff,
                                                   0x7f800000, 0xff800000, 0x7fc00000, 0xffc00123};
  using enum ValuePattern;
  switch (pattern) {
    case uniform: return draw.fraction();
    case with_sign: return 2 * draw.fraction() - 1;
    case sorted: return static_cast<float>(draw.rising());
    case reversed: return static_cast<float>(draw.mirrored().rising());
    case constant: return 0.5F + draw.first().fraction();
    case few: return static_cast<float>(draw.bits() % 5) - 2;
    case wide: return draw.with_exponent(127 - 30, 61);
    case tiny: return draw.with_exponent(0, 4);
    case near_one: return 1 + (draw.fraction() - 0.5F) / 64;
    case special: break;
  }
  if (draw.bits() % 8 != 0) return 2 * draw.fraction() - 1;
  return std::bit_cast<float>(oddities.at((draw.bits() >> 8) % oddities.size()));
}

/// Signed and unsigned values share their bits, so -2 is also 4294967294.
template <class T>
T draw_integer(ValuePattern pattern, const Draw& draw) {
  constexpr std::array<std::uint32_t, 6> extremes{0, 1, 0x7fffffff, 0x80000000, 0xfffffffe, 0xffffffff};
  const auto across_range = [](double fraction) {
    return static_cast<T>(std::numeric_limits<T>::min() + static_cast<Index>(fraction * 0xffffffffU));
  };
  using enum ValuePattern;
  switch (pattern) {
    case uniform: return static_cast<T>(draw.bits());
    case with_sign: return static_cast<T>(draw.bits() % 2001 - 1000);
    case sorted: return across_range(draw.rising());
    case reversed: return across_range(draw.mirrored().rising());
    case constant: return static_cast<T>(draw.first().bits());
    case few: return static_cast<T>(draw.bits() % 5 - 2);
    case wide: return static_cast<T>(draw.bits()) >> (draw.bits() >> 59);
    case tiny: return static_cast<T>(draw.bits() % 256);
    case near_one: return draw.bits() % draw.count < 20 ? 3 : 1;
    case special: break;
  }
  return static_cast<T>(extremes.at(draw.bits() % extremes.size()));
}

double draw_coordinate(PointPattern pattern, std::uint64_t seed, Index point, Index axis, Index dimensions) {
  const auto coordinate_of = [&](Index other) { return random_fraction(seed, other * dimensions + axis); };
  const auto one_of = [&](std::uint64_t choices) {
    return static_cast<Index>(random_bits(~seed, point) % choices);
  };
  const double own = coordinate_of(point);
  const double along = random_fraction(~seed, point);
  using enum PointPattern;
  switch (pattern) {
    case uniform: return own;
    case clustered: return coordinate_of(-1 - one_of(8)) + (own - 0.5) * std::abs(own - 0.5) / 8;
    case lattice: return std::floor(own * 9);
    case duplicates: return coordinate_of(one_of(7));
    case collinear: return along * static_cast<double>(axis + 1);
    case far: return 1e6 + own;
    case cocircular: break;
  }
  // The rational form of the circle: sin and cos differ from one maths library to the next.
  const double t = 2 * along - 1;
  const double side = point % 2 == 0 ? 1 : -1;
  return side * (axis % 2 == 0 ? 1 - t * t : 2 * t) / (1 + t * t);
}

}  // namespace

Index Recipe::length() const { return element_count(size); }

Shape Recipe::grid() const {
  if (size.empty() || size.size() > 2) throw InputError("the size of a grid is N or WxH");
  return {size.back(), size.front()};
}

Recipe Recipe::next() const {
  return {.size = size, .pattern = pattern, .type = type, .seed = mix(seed + 1)};
}

std::uint64_t random_bits(std::uint64_t seed, Index position) {
  return mix(mix(seed) + static_cast<std::uint64_t>(position + 1) * 0x9e3779b97f4a7c15U);
}

double random_fraction(std::uint64_t seed, Index position) {
  return static_cast<double>(random_bits(seed, position) >> 11) * 0x1p-53;
}

std::vector<std::string> value_patterns() {
  return {"uniform", "signed", "sorted", "reversed", "constant",
          "few",     "wide",   "tiny",   "near-one", "special"};
}

AnyArray generate_values(const Recipe& recipe, const Shape& shape) {
  const auto pattern = static_cast<ValuePattern>(position_of(recipe.pattern, value_patterns()));
  const Index count = element_count(shape);
  require_host_memory(4 * static_cast<double>(count), "an array of " + to_text(count) + " values");
  return with_32_bit_type(recipe.type, [&]<class T>(T) {
    std::vector<T> values(count);
    parallel_for(count, 16, [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        const Draw draw{.seed = recipe.seed, .position = i, .count = count};
        if constexpr (std::is_same_v<T, float>) {
          values[i] = draw_float(pattern, draw);
        } else {
          values[i] = draw_integer<T>(pattern, draw);
        }
      }
    });
    return AnyArray(shape, std::move(values));
  });
}

std::vector<std::string> point_patterns() {
  return {"uniform", "clustered", "lattice", "duplicates", "collinear", "cocircular", "far"};
}

Array<double> generate_points(const Recipe& recipe, Index count, Index dimensions) {
  const auto pattern = static_cast<PointPattern>(position_of(recipe.pattern, point_patterns()));
  const Index values = element_count({count, dimensions});
  require_host_memory(8 * static_cast<double>(values), "a set of " + to_text(count) + " points");
  std::vector<double> coordinates(values);
  parallel_for(std::ssize(coordinates), 32, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      coordinates[i] = draw_coordinate(pattern, recipe.seed, i / dimensions, i % dimensions, dimensions);
    }
  });
  return {{count, dimensions}, std::move(coordinates)};
}

std::vector<std::string> edge_lengths() {
  return {"1",     "2",     "3",     "5",     "31",    "32",    "33",    "127",
          "255",   "256",   "257",   "1023",  "1024",  "1025",  "4099",  "8191",
          "16383", "16384", "16385", "32769", "65536", "70001", "131101"};
}

std::vector<std::string> edge_grids() {
  return {"1x1",   "2x1",   "1x2",   "3x3",    "1x67",   "67x1",    "5x7",    "31x33",  "32x32",
          "33x31", "64x65", "127x9", "128x16", "129x17", "257x131", "7x1031", "1031x7", "16384x2"};
}

}  // namespace gpuduel
