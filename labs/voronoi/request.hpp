// What both drivers read from the options.
#pragma once

#include <gpuduel/lab/driver.hpp>

namespace gpuduel::lab {

// Of an option such as "8x6". The bounds in lab.json make each cell one unit wide.
inline int grid_width() { return std::stoi(option("grid")); }
inline int grid_height() { return std::stoi(option("grid").substr(option("grid").find('x') + 1)); }

/// The median, unless the test names another.
inline int wanted_rank() {
  return option("k").empty() ? (input("values").size() + 1) / 2 : std::stoi(option("k"));
}

}  // namespace gpuduel::lab
