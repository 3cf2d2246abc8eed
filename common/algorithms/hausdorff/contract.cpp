#include <gpuduel/algorithms/hausdorff.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include <gpuduel/contract.hpp>
#include <gpuduel/reference.hpp>
#include <gpuduel/registry.hpp>

#include "algorithms/hausdorff/picture.hpp"
#include "algorithms/hausdorff/tree.hpp"
#include "geometry/frame.hpp"
#include "geometry/point_sets.hpp"
#include "geometry/two_sets.hpp"

namespace gpuduel {
namespace {

using Input = Hausdorff::Input;
using Output = Hausdorff::Output;

template <int dimensions>
Output reference_in(const Input& input) {
  const TwoSets placed(input);
  std::array<float, 2> squared{};
  parallel_for(2, 100 * (input.points.rows() + input.others.rows()), [&](Index begin, Index end) {
    for (Index from = begin; from < end; ++from)
      squared.at(from) =
          PointTree<dimensions>(placed.sets.at(1 - from)).farthest_of(placed.sets.at(from)).nearest.squared;
  });
  return hausdorff_output(squared[0], squared[1], placed.unscale);
}

void validate(const Input& input) {
  if (input.points.size() == 0) throw InputError("there are no points in the first set");
  if (input.others.size() == 0) throw InputError("there are no points in the second set");
  const Box3 both = box_of_both(input);
  require_fitting_reach(Placement(both, both).reach);
}

/// The least is one distance for each point: a near neighbour spares the rest.
Work work(const Input& input) {
  const auto points = static_cast<double>(input.points.rows());
  const auto others = static_cast<double>(input.others.rows());
  const auto dimensions = static_cast<double>(input.points.columns());
  return {.bytes_read = 4 * dimensions * (points + others),
          .bytes_written = 12,
          .operations = 3 * dimensions * (points + others),
          .reference_bytes = 18 * dimensions * (points + others)};
}

/// Rounding to float moves the points, and a distance by up to as much as it moves one of each set.
std::vector<std::string> warnings(const Input& input, const Output& output) {
  if (std::ranges::equal(input.points, input.others)) return {};
  const Box3 both = box_of_both(input);
  const Placement placement(both, both);
  double error = 0;
  for (const Array<double>& set : {input.points, input.others}) {
    std::vector<double> exact;
    placement.append(set, exact);
    const auto shift = [&](std::size_t at) { return exact[at] - static_cast<float>(exact[at]); };
    double farthest = 0;
    for (std::size_t at = 0; at < exact.size(); at += words_of_point(set.columns()))
      farthest =
          std::max(farthest, std::hypot(shift(at), shift(at + 1), set.columns() == 3 ? shift(at + 2) : 0));
    error += farthest / placement.scale;
  }
  if (error <= output.value / 100) return {};
  return {fmt::format("the value may be off by up to {:.2g}: floats resolve no more in a box {:.3g} across",
                      error, both.longest_side())};
}

void generate(Input& input, const Recipe& recipe) {
  const auto [points, others] = generate_two_sets(recipe, input.dimensions);
  input.points = points;
  input.others = others;
}

}  // namespace

Algorithm Hausdorff::contract() {
  const InputTraits table{.form = Form::table, .columns = 2, .finite = true};
  const Settings in_3d{{"dimensions", "3"}};
  return define<Hausdorff>(
      {.summary = "The farthest that a point of one set lies from the other set",
       .size_help = two_sets_size_help,
       .inputs = {input("points", &Input::points, table), input("others", &Input::others, table)},
       .options = {dimensions_option(&Input::dimensions)},
       .outputs = {output("value", &Output::value), output("forward", &Output::forward),
                   output("backward", &Output::backward)},
       .patterns = point_patterns(),
       .presets = {.quick = {.size = "1000"},
                   .full = {.size = "2^16"},
                   .headline = Case{.size = "2^17"},
                   .headline_variants = {"cuda/tuned"}},
       .tests = {.sizes = {"1", "2x1", "3x5", "33x31", "257", "9x1025"},
                 .options = {{}, in_3d},
                 .cases = {{.size = "2053x1031", .pattern = "clustered"},
                           {.size = "3x33001"},
                           {.size = "1031x2053", .pattern = "cocircular", .options = in_3d},
                           {.size = "3x17001", .options = in_3d},
                           {.size = "70001x2", .pattern = "cocircular"}},
                 .large_cases = {{.size = "20011x33001", .pattern = "clustered"},
                                 {.size = "33001x20011", .pattern = "collinear"},
                                 {.size = "1100003x67"},
                                 {.size = "20011x33001", .pattern = "clustered", .options = in_3d},
                                 {.size = "67x1100003", .options = in_3d}}}},
      {.generate = generate,
       .validate = validate,
       .reference =
           [](const Input& input) {
             return input.points.columns() == 3 ? reference_in<3>(input) : reference_in<2>(input);
           },
       .work = work,
       .size_text = [](const Input& input) { return size_of_two_sets(input.points, input.others); },
       .picture = draw_hausdorff,
       .warnings = warnings});
}

void add_hausdorff(Registry& registry) { registry.add(Hausdorff::contract()); }

}  // namespace gpuduel
