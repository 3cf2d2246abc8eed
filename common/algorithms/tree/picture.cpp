#include "algorithms/tree/picture.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "core/count_and_noun.hpp"
#include "geometry/frame.hpp"

namespace gpuduel {
namespace {

/// Calls `visit(node, depth)` for each inner node. A wrong output is drawn too, so this trusts no link.
template <class Visit>
void visit_inner_nodes(const Array<std::int32_t>& children, const Visit& visit) {
  std::vector<bool> was_seen(children.rows());
  std::vector<std::pair<Index, Index>> waiting{{0, 0}};
  while (!waiting.empty()) {
    const auto [node, depth] = waiting.back();
    waiting.pop_back();
    if (node < 0 || node >= children.rows() || was_seen[node]) continue;
    was_seen[node] = true;
    visit(node, depth);
    for (const Index side : {1, 0}) waiting.emplace_back(children(node, side), depth + 1);
  }
}

Array<double> x_and_y_of(const Array<float>& points) {
  std::vector<double> flat;
  for (Index row = 0; row < points.rows(); ++row) flat.insert(flat.end(), {points(row, 0), points(row, 1)});
  return {{points.rows(), 2}, std::move(flat)};
}

}  // namespace

std::string describe_tree(const Tree::Output& output) {
  Index deepest = 0;
  visit_inner_nodes(output.children, [&](Index, Index depth) { deepest = std::max(deepest, depth + 1); });
  return fmt::format("{}; the deepest leaf is {} down", count_and_noun(output.order.size(), "point"),
                     count_and_noun(deepest, "link"));
}

Picture draw_tree(const Tree::Input& input, const Tree::Output& output) {
  using Symbol = Annotations::LegendEntry::Symbol;
  constexpr Colour point_colour{.red = 40, .green = 40, .blue = 40};
  constexpr Colour curve_colour{.red = 200, .green = 200, .blue = 200};
  constexpr Index most_points_with_curve = 8192;
  constexpr std::array<Index, 3> drawn_depths{2, 4, 6};

  const Array<double> points = x_and_y_of(input.points);
  const Bounds view = bounds_for(points, {});
  Picture picture(768, 768);
  Annotations& notes = picture.annotations;
  notes.title = describe_tree(output) + (input.points.columns() == 3 ? "; seen along z" : "");
  notes.panels = {panel_of(view)};
  notes.legend = {{point_colour, "points"}};

  if (points.rows() <= most_points_with_curve) {
    const auto pixel_at = [&](Index position) {
      const Index row = std::min<Index>(output.order[position], points.rows() - 1);
      return pixel_of(points(row, 0), points(row, 1), view, picture);
    };
    for (Index i = 1; i < points.rows(); ++i) picture.draw_line(pixel_at(i - 1), pixel_at(i), curve_colour);
    notes.legend.push_back({curve_colour, "their order", Symbol::line});
  }
  draw_points(points, view, picture, point_colour);

  const Index high = input.points.columns();
  for (Index shown = std::ssize(drawn_depths) - 1; shown >= 0; --shown) {
    const Colour colour = label_colour(shown);
    const std::size_t marks_before = notes.marks.size();
    visit_inner_nodes(output.children, [&](Index node, Index depth) {
      if (depth != drawn_depths.at(shown)) return;
      const auto corner = [&](Index x, Index y) {
        return pixel_of(output.boxes(node, x), output.boxes(node, y + 1), view, picture);
      };
      picture.mark(
          {.kind = Annotations::Mark::Kind::lines,
           .points = {corner(0, 0), corner(high, 0), corner(high, high), corner(0, high), corner(0, 0)},
           .colour = colour});
    });
    if (notes.marks.size() > marks_before)
      notes.legend.push_back(
          {colour, fmt::format("boxes {} links down", drawn_depths.at(shown)), Symbol::line});
  }
  return picture;
}

}  // namespace gpuduel
