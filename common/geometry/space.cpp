#include "geometry/space.hpp"

#include <algorithm>
#include <vector>

#include <gpuduel/reference.hpp>

namespace gpuduel {

Box3 Box3::around(const Array<double>& points) {
  constexpr Index rows_in_a_part = 4096;
  const Index columns = points.columns();
  const Point3 first = Point3::of_row(points, 0);
  std::vector<Box3> parts(ceil_div(points.rows(), rows_in_a_part));
  parallel_for(std::ssize(parts), 8 * rows_in_a_part, [&](Index begin, Index end) {
    for (Index part = begin; part < end; ++part) {
      const double* const last =
          points.begin() + columns * std::min(points.rows(), (part + 1) * rows_in_a_part);
      Box3 box(first, first);
      for (const double* row = points.begin() + columns * part * rows_in_a_part; row != last;
           row += columns) {
        const Point3 point = Point3::of({row, row + columns});
        box = around(box, {point, point});
      }
      parts[part] = box;
    }
  });
  Box3 whole(first, first);
  for (const Box3& part : parts) whole = around(whole, part);
  return whole;
}

Box3 Box3::around(const Box3& a, const Box3& b) {
  return {{std::min(a.low.x, b.low.x), std::min(a.low.y, b.low.y), std::min(a.low.z, b.low.z)},
          {std::max(a.high.x, b.high.x), std::max(a.high.y, b.high.y), std::max(a.high.z, b.high.z)}};
}

double Box3::longest_side() const { return std::max({sides().x, sides().y, sides().z}); }

}  // namespace gpuduel
