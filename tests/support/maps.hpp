// The real point sets of the test data.
#pragma once

#include <array>

#include <gpuduel/files.hpp>
#include <gpuduel/picture.hpp>
#include <gpuduel/testing.hpp>

namespace gpuduel {

inline Array<double> berlin() { return read_array<double>(testing::data_file("berlin52.tsp")); }

inline Array<double> airports() {
  return read_array<double>(testing::data_file("airports.csv"), {.columns = {"longitude", "latitude"}});
}

/// Two meshes, and a scan that lies 5.6 million from the origin.
inline std::array<Array<double>, 3> real_solids() {
  return {read_array<double>(testing::data_file("spot.obj")),
          read_array<double>(testing::data_file("fuze.ply")),
          read_array<double>(testing::data_file("points_agisoft.xyz"), {.columns = {"1", "2", "3"}})};
}

inline std::array<Array<double>, 2> halves_of(const Array<double>& points) {
  const Index half = points.rows() / 2;
  const double* const middle = points.begin() + points.columns() * half;
  return {Array<double>({half, points.columns()}, {points.begin(), middle}),
          Array<double>({points.rows() - half, points.columns()}, {middle, points.end()})};
}

/// Whether the red of a drawn figure lies within two pixels of a position.
inline bool is_inked(const Picture& picture, double x, double y) {
  for (int step = 0; step < 25; ++step) {
    const Colour colour = picture.at(static_cast<int>(x) + step % 5 - 2, static_cast<int>(y) + step / 5 - 2);
    if (colour == Colour{.red = 230, .green = 30, .blue = 30}) return true;
  }
  return false;
}

}  // namespace gpuduel
