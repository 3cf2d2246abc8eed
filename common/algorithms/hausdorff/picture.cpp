#include "algorithms/hausdorff/picture.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <gpuduel/reference.hpp>

#include "algorithms/hausdorff/tree.hpp"
#include "geometry/frame.hpp"
#include "geometry/projections.hpp"
#include "geometry/two_sets.hpp"

namespace gpuduel {
namespace {

/// Over the distance to the set that is missed.
Picture draw_sets_in_2d(const Hausdorff::Input& input, int from, const std::string& title) {
  constexpr int side = 512;
  const TwoSets placed(input);
  const PointTree<2> to(placed.sets.at(1 - from));
  const double half = 1.1 * std::max({placed.box.high.x, placed.box.high.y, 0.125});
  const Box3 view({-half, -half}, {half, half});

  const Array<float> steps = cell_centres(-half, half, side);
  std::vector<float> pixels(Index{side} * side);
  parallel_for(std::ssize(pixels), 1000, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i)
      pixels[i] = placed.unscale * std::sqrt(to.nearest_to({steps[i % side], -steps[i / side]}).squared);
  });
  Picture drawn = colour_map(AnyArray({side, side}, std::move(pixels)));
  Annotations& notes = drawn.annotations;

  const auto show = [&](const Array<float>& set, Colour colour, const char* name) {
    draw_points({{set.size() / 2, 2}, {set.begin(), set.end()}}, view.flat(), drawn, colour);
    notes.legend.push_back({.colour = colour, .text = name});
  };
  show(placed.sets[0], {.red = 255, .green = 255, .blue = 255}, "first set");
  show(placed.sets[1], Projections::second_set, "second set");

  const auto [start, nearest] = to.farthest_of(placed.sets.at(from));
  const std::vector<Pixel> ends{pixel_of(start[0], start[1], view.flat(), drawn),
                                pixel_of(nearest.point[0], nearest.point[1], view.flat(), drawn)};
  drawn.mark({.kind = Annotations::Mark::Kind::lines, .points = ends});
  drawn.mark({.points = ends, .radius = 4});

  const Placement placement(box_of_both(input), box_of_both(input));
  notes.title = title;
  notes.panels = {panel_of(placement.original(view).flat())};
  notes.legend.push_back(
      {notes.marks.front().colour, "farthest pair", Annotations::LegendEntry::Symbol::line});
  if (notes.colour_bar)
    notes.colour_bar->name = from == 0 ? "distance to the second set" : "distance to the first set";
  return drawn;
}

Picture draw_sets_in_3d(const Hausdorff::Input& input, int from, const std::string& title) {
  const TwoSets placed(input);
  const Box3 both = box_of_both(input);
  const auto [start, nearest] = PointTree<3>(placed.sets.at(1 - from)).farthest_of(placed.sets.at(from));
  std::vector<Point3> ends;
  for (const auto& [x, y, z] : {start, nearest.point})
    ends.push_back(Placement(both, both).original({x, y, z}));

  Projections views(both);
  views.add_points(input.points, Projections::first_set, "first set");
  views.add_points(input.others, Projections::second_set, "second set");
  views.mark_lines(ends);
  views.mark_dots(ends);
  return views.finish(title, "farthest pair");
}

}  // namespace

Picture draw_hausdorff(const Hausdorff::Input& input, const Hausdorff::Output& output) {
  const int from = output.forward >= output.backward ? 0 : 1;
  const std::string title = fmt::format("hausdorff {:.6g}", output.value);
  return input.points.columns() == 3 ? draw_sets_in_3d(input, from, title)
                                     : draw_sets_in_2d(input, from, title);
}

}  // namespace gpuduel
