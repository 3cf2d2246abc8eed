#include "geometry/space.hpp"

#include <algorithm>

namespace gpuduel {

Box3 Box3::around(const Array<double>& points) {
  const auto columns = static_cast<std::size_t>(points.columns());
  const Point3 first = Point3::of_row(points, 0);
  Box3 box(first, first);
  for (const double* row = points.begin(); row != points.end(); row += columns) {
    const Point3 point = Point3::of({row, columns});
    box = around(box, {point, point});
  }
  return box;
}

Box3 Box3::around(const Box3& a, const Box3& b) {
  return {{std::min(a.low.x, b.low.x), std::min(a.low.y, b.low.y), std::min(a.low.z, b.low.z)},
          {std::max(a.high.x, b.high.x), std::max(a.high.y, b.high.y), std::max(a.high.z, b.high.z)}};
}

double Box3::longest_side() const { return std::max({sides().x, sides().y, sides().z}); }

}  // namespace gpuduel
