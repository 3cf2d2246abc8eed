#include "geometry/space.hpp"

#include <algorithm>
#include <vector>

#include "core/column_ranges.hpp"

namespace gpuduel {

Box3 Box3::around(const Array<double>& points) {
  const std::vector<ColumnRange> ranges = column_ranges(points);
  Box3 box;
  for (Index axis = 0; axis < std::min<Index>(std::ssize(ranges), 3); ++axis) {
    box.low[axis] = ranges[axis].least;
    box.high[axis] = ranges[axis].greatest;
  }
  return box;
}

Box3 Box3::around(const Box3& a, const Box3& b) {
  return {{std::min(a.low.x, b.low.x), std::min(a.low.y, b.low.y), std::min(a.low.z, b.low.z)},
          {std::max(a.high.x, b.high.x), std::max(a.high.y, b.high.y), std::max(a.high.z, b.high.z)}};
}

double Box3::longest_side() const { return std::max({sides().x, sides().y, sides().z}); }

}  // namespace gpuduel
