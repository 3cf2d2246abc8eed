#include <gpuduel/algorithms/hausdorff.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include <gpuduel/contract.hpp>
#include <gpuduel/reference.hpp>
#include <gpuduel/registry.hpp>

#include "algorithms/hausdorff/tree.hpp"
#include "geometry/frame.hpp"
#include "geometry/two_sets.hpp"

namespace gpuduel {
namespace {

using Input = Hausdorff::Input;
using Output = Hausdorff::Output;

Output reference(const Input& input) {
  const TwoSets placed(input);
  std::array<float, 2> squared{};
  parallel_for(2, 100 * (input.points.rows() + input.others.rows()), [&](Index begin, Index end) {
    for (Index from = begin; from < end; ++from)
      squared.at(from) =
          PointTree(placed.sets.at(1 - from)).farthest_of(placed.sets.at(from)).nearest.squared;
  });
  return hausdorff_output(squared[0], squared[1], placed.unscale);
}

void validate(const Input& input) {
  if (input.points.size() == 0) throw InputError("there are no points in the first set");
  if (input.others.size() == 0) throw InputError("there are no points in the second set");
  const Bounds both = box_around(box_of(input.points), box_of(input.others));
  require_fitting_reach(Placement(both, both).reach);
}

/// The least is one distance for each point: a near neighbour spares the rest.
Work work(const Input& input) {
  const auto points = static_cast<double>(input.points.rows());
  const auto others = static_cast<double>(input.others.rows());
  return {.bytes_read = 8 * (points + others),
          .bytes_written = 12,
          .operations = 6 * (points + others),
          .reference_bytes = 36 * (points + others)};
}

/// Both sets over the lower envelope of the one that is missed, and the pair that is farthest apart.
Picture picture(const Input& input, const Output& output) {
  constexpr int side = 512;
  const TwoSets placed(input);
  const bool is_forward = output.forward >= output.backward;
  const Array<float>& from = placed.sets.at(is_forward ? 0 : 1);
  const PointTree to(placed.sets.at(is_forward ? 1 : 0));
  const double half = 1.1 * std::max({placed.box.x1, placed.box.y1, 0.125});
  const Bounds view{.x0 = -half, .y0 = -half, .x1 = half, .y1 = half};

  const Array<float> steps = cell_centres(-half, half, side);
  std::vector<float> pixels(Index{side} * side);
  parallel_for(std::ssize(pixels), 1000, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i)
      pixels[i] = std::sqrt(to.nearest_to({steps[i % side], -steps[i / side]}).squared);
  });
  Picture drawn = colour_map(AnyArray({side, side}, std::move(pixels)));

  const auto show = [&](const Array<float>& set, Colour colour) {
    draw_points({{set.size() / 2, 2}, {set.begin(), set.end()}}, view, drawn, colour);
  };
  show(placed.sets[0], {.red = 255, .green = 255, .blue = 255});
  show(placed.sets[1], {.red = 255, .green = 170, .blue = 0});

  const auto [start, nearest] = to.farthest_of(from);
  const Pixel ends[] = {pixel_of(start[0], start[1], view, drawn),
                        pixel_of(nearest.point[0], nearest.point[1], view, drawn)};
  const Colour ink{.red = 230, .green = 30, .blue = 30};
  drawn.draw_line(ends[0], ends[1], ink);
  for (const Pixel& end : ends) drawn.draw_dot(end, 4, ink);
  return drawn;
}

/// Rounding to float moves the points, and a distance by up to as much as it moves one of each set.
std::vector<std::string> warnings(const Input& input, const Output& output) {
  if (std::ranges::equal(input.points, input.others)) return {};
  const Bounds both = box_around(box_of(input.points), box_of(input.others));
  const Placement placement(both, both);
  double error = 0;
  for (const Array<double>& set : {input.points, input.others}) {
    std::vector<double> exact;
    placement.append(set, exact);
    const auto shift = [&](std::size_t at) { return exact[at] - static_cast<float>(exact[at]); };
    double farthest = 0;
    for (std::size_t at = 0; at < exact.size(); at += 2)
      farthest = std::max(farthest, std::hypot(shift(at), shift(at + 1)));
    error += farthest / placement.scale;
  }
  if (error <= output.value / 100) return {};
  return {fmt::format("the value may be off by up to {:.2g}: floats resolve no more in a box {:.3g} across",
                      error, std::max(both.width(), both.height()))};
}

void generate(Input& input, const Recipe& recipe) {
  const auto [points, others] = generate_two_sets(recipe);
  input = {.points = points, .others = others};
}

}  // namespace

Algorithm Hausdorff::contract() {
  const InputTraits table{.form = Form::table, .columns = 2, .finite = true};
  return define<Hausdorff>(
      {.summary = "The farthest that a point of one set lies from the other set",
       .size_help = two_sets_size_help,
       .inputs = {input("points", &Input::points, table), input("others", &Input::others, table)},
       .outputs = {output("value", &Output::value), output("forward", &Output::forward),
                   output("backward", &Output::backward)},
       .patterns = point_patterns(),
       .presets = {.quick = {.size = "1000"},
                   .full = {.size = "2^16"},
                   .headline = Case{.size = "2^17"},
                   .headline_variants = {"cuda/tuned"}},
       .tests = {.sizes = {"1", "2x1", "3x5", "33x31", "257", "9x1025"},
                 .cases = {{.size = "2053x1031", .pattern = "clustered"},
                           {.size = "3x33001"},
                           {.size = "70001x2", .pattern = "cocircular"}},
                 .large_cases = {{.size = "20011x33001", .pattern = "clustered"},
                                 {.size = "33001x20011", .pattern = "collinear"},
                                 {.size = "1100003x67"}}}},
      {.generate = generate,
       .validate = validate,
       .reference = reference,
       .work = work,
       .size_text = [](const Input& input) { return size_of_two_sets(input.points, input.others); },
       .picture = picture,
       .warnings = warnings});
}

void add_hausdorff(Registry& registry) { registry.add(Hausdorff::contract()); }

}  // namespace gpuduel
