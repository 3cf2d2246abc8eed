// Checking that points are finite and finding their box take one pass together. Every upload does both, and
// its time is mostly that of its passes over the points.
#pragma once

#include <string>

#include "geometry/space.hpp"

namespace gpuduel::measure {

/// Like Box3::around, but throws RowError for the first value that is not finite. `name` is the input's.
Box3 finite_box(const std::string& name, const Array<double>& points);

}  // namespace gpuduel::measure
