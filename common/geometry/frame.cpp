#include "geometry/frame.hpp"

#include <algorithm>
#include <cmath>

#include <gpuduel/error.hpp>
#include <gpuduel/reference.hpp>

#include "core/blank_array.hpp"

namespace gpuduel {
namespace {

constexpr double least_reach = 1e-30;
constexpr double greatest_reach = 1e30;

/// One axis of the grid.
struct Axis {
  double low;
  double high;
  Index cells;

  double origin() const { return (low + high) / 2; }

  double centre_of(Index cell) const {
    return low + (static_cast<double>(cell) + 0.5) * (high - low) / static_cast<double>(cells);
  }

  /// How far from the origin the cell centres and the range of the points lie.
  double reach(double least, double greatest) const {
    const auto from_origin = [&](double value) { return std::abs(value - origin()); };
    return std::max({from_origin(least), from_origin(greatest), from_origin(centre_of(0)),
                     from_origin(centre_of(cells - 1))});
  }

  float place(double value, double scale) const { return static_cast<float>((value - origin()) * scale); }

  Array<float> centres(double scale) const {
    std::vector<float> placed(cells);
    for (Index cell = 0; cell < cells; ++cell) placed[cell] = place(centre_of(cell), scale);
    return placed;
  }
};

struct Axes {
  Axes(const Array<double>& points, GridSize grid, const Bounds& bounds)
      : x{bounds.x0, bounds.x1, grid.width}, y{bounds.y0, bounds.y1, grid.height} {
    const Bounds box = box_of(points);
    reach = std::max(x.reach(box.x0, box.x1), y.reach(box.y0, box.y1));
  }

  Axis x;
  Axis y;
  double reach;
};

Index words_for(const Array<double>& points) { return words_of_point(points.columns()) * points.rows(); }

template <class T>
void write_placed(const Placement& placement, const Array<double>& points, T* first) {
  const Index columns = points.columns();
  const int words = words_of_point(columns);
  parallel_for(points.rows(), 8, [=, rows = points.begin()](Index begin, Index end) {
    for (Index row = begin; row < end; ++row) {
      const Point3 placed = placement.place(Point3::of({rows + row * columns, rows + (row + 1) * columns}));
      T* const to = first + row * words;
      to[0] = static_cast<T>(placed.x);
      to[1] = static_cast<T>(placed.y);
      if (columns == 2) continue;
      to[2] = static_cast<T>(placed.z);
      to[3] = 0;
    }
  });
}

}  // namespace

Bounds box_of(const Array<double>& points) { return Box3::around(points).flat(); }

Bounds box_around(const Bounds& a, const Bounds& b) { return Box3::around(a, b).flat(); }

Bounds bounds_for(const Array<double>& points, const std::optional<Bounds>& given) {
  if (given) return *given;
  const Bounds box = box_of(points);
  const double longer = std::max(box.width(), box.height());
  // A side of no length borrows the other's margin, and a single point gets a unit square.
  const auto margin = [longer](double side) {
    return longer == 0 ? 0.5 : 0.05 * (side == 0 ? longer : side);
  };
  return {.x0 = box.x0 - margin(box.width()),
          .y0 = box.y0 - margin(box.height()),
          .x1 = box.x1 + margin(box.width()),
          .y1 = box.y1 + margin(box.height())};
}

void require_valid_bounds(const std::optional<Bounds>& given) {
  const auto is_side = [](double length) { return std::isfinite(length) && length > 0; };
  if (given && (!is_side(given->width()) || !is_side(given->height()))) {
    throw InputError("--bounds needs finite numbers with X0 < X1 and Y0 < Y1");
  }
}

void require_fitting_reach(double reach) {
  if (!std::isfinite(reach) || reach > greatest_reach || (reach > 0 && reach < least_reach)) {
    throw InputError(
        "points and bounds must span between 1e-30 and 1e30, so that distances fit a float; rescale them");
  }
}

void require_valid_grid(GridSize grid, const std::optional<Bounds>& given) {
  if (element_count(grid.shape()) == 0) throw InputError("--grid needs at least one cell");
  require_valid_bounds(given);
}

void require_placeable(const Array<double>& points, GridSize grid, const std::optional<Bounds>& given) {
  if (points.size() == 0) throw InputError("there are no points");
  require_valid_grid(grid, given);
  require_fitting_reach(Axes(points, grid, bounds_for(points, given)).reach);
}

double scale_for(double reach) { return reach == 0 ? 1 : std::ldexp(1.0, -3 - std::ilogb(reach)); }

PlacedGrid::PlacedGrid(const Array<double>& original, GridSize grid, const std::optional<Bounds>& given) {
  const FloatMode same_for_every_caller(Subnormals::flush);
  const Axes axes(original, grid, bounds_for(original, given));
  const double scale = scale_for(axes.reach);
  std::vector<float> placed(original.size());
  for (Index i = 0; i < original.size(); ++i)
    placed[i] = (i % 2 == 0 ? axes.x : axes.y).place(original[i], scale);
  points = std::move(placed);
  xs = axes.x.centres(scale);
  ys = axes.y.centres(scale);
  unscale = static_cast<float>(1 / scale);
}

Array<float> cell_centres(double low, double high, Index cells) {
  const Axis axis{.low = low, .high = high, .cells = cells};
  std::vector<float> centres(cells);
  for (Index cell = 0; cell < cells; ++cell) centres[cell] = static_cast<float>(axis.centre_of(cell));
  return centres;
}

Placement::Placement(const Box3& box, const Box3& seen) : centre(box.centre()) {
  for (Index axis = 0; axis < 3; ++axis)
    reach = std::max({reach, centre[axis] - seen.low[axis], seen.high[axis] - centre[axis]});
  if (std::isfinite(reach)) scale = scale_for(reach);
}

void Placement::append(const Array<double>& points, std::vector<double>& placed) const {
  const std::size_t first = placed.size();
  placed.resize(first + words_for(points));
  write_placed(*this, points, placed.data() + first);
}

Array<float> Placement::floats_of(const std::vector<Array<double>>& sets) const {
  Index words = 0;
  for (const Array<double>& set : sets) words += words_for(set);
  const BlankArray placed(ElementType::f32, {words});
  float* next = placed.values<float>().data();
  for (const Array<double>& set : sets) {
    write_placed(*this, set, next);
    next += words_for(set);
  }
  return placed.filled().as<float>();
}

Pixel pixel_of(double x, double y, const Bounds& bounds, const Picture& picture) {
  return {.x = (x - bounds.x0) / bounds.width() * picture.width(),
          .y = (bounds.y1 - y) / bounds.height() * picture.height()};
}

Annotations::Panel panel_of(const Bounds& bounds) {
  return {.x = {.name = "x", .from = bounds.x0, .to = bounds.x1, .column = 0},
          .y = {.name = "y", .from = bounds.y0, .to = bounds.y1, .column = 1}};
}

void draw_points(const Array<double>& points, const Bounds& bounds, Picture& picture, Colour colour) {
  const double pixels = static_cast<double>(picture.width()) * picture.height();
  const double radius = std::clamp(std::sqrt(pixels / static_cast<double>(points.rows())) / 16, 0.5, 3.0);
  for (Index row = 0; row < points.rows(); ++row)
    picture.draw_dot(pixel_of(points(row, 0), points(row, 1), bounds, picture), radius, colour);
}

}  // namespace gpuduel
