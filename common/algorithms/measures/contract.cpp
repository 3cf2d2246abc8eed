#include <gpuduel/algorithms/measures.hpp>

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/contract.hpp>
#include <gpuduel/registry.hpp>

#include "algorithms/measures/checks.hpp"
#include "algorithms/measures/reference.hpp"
#include "geometry/point_sets.hpp"
#include "geometry/two_sets.hpp"

namespace gpuduel {
namespace {

using measure::Frame;
using measure::Input;
using measure::Output;
using measure::Point;
using measure::Reference;
using Measure = measure::Description;

constexpr Index least_work_limit = 128;

void validate_options(const Measure& measure, const Input& input) {
  if (!std::isfinite(input.tolerance) || input.tolerance <= 0)
    throw InputError("--tolerance must be a number above 0");
  if (input.work_limit < least_work_limit || input.work_limit > Index{1} << 24)
    throw InputError(fmt::format("--work-limit must be from 128 to 16777216, not {}", input.work_limit));
  if ((input.bounds || input.z_bounds) && !measure.seeks_centre())
    throw InputError(fmt::format("{} seeks a direction, so it takes no bounds", measure.name));
  require_valid_bounds(input.bounds);
  if (!input.z_bounds) return;
  if (!input.bounds) throw InputError("z_bounds goes only with bounds");
  const double depth = input.z_bounds->back() - input.z_bounds->front();
  if (!std::isfinite(depth) || depth <= 0) throw InputError("--bounds needs finite numbers with Z0 < Z1");
}

void validate(const Measure& measure, const Input& input) {
  if (input.points.size() == 0) throw InputError("there are no points");
  if (measure.takes_two_sets != (input.others.size() > 0)) {
    throw InputError(measure.takes_two_sets ? "there are no points in the second set"
                                            : fmt::format("{} takes one set of points", measure.name));
  }
  if (const bool is_3d = input.points.columns() == 3; input.bounds && is_3d != input.z_bounds.has_value()) {
    throw InputError(is_3d ? "the points are in 3D, so --bounds needs six numbers X0,Y0,Z0,X1,Y1,Z1"
                           : "the points are in 2D, so --bounds needs four numbers X0,Y0,X1,Y1");
  }
  require_fitting_reach(Frame(measure, input).placement.reach);
}

std::vector<std::string> warnings(const Measure& measure, const Input& input, const Output& output) {
  const Reference reference(measure, input);
  const Frame& frame = reference.frame();
  std::vector<std::string> found;
  if (const double gap = output.upper - output.lower; gap > frame.asked_gap()) {
    found.push_back(fmt::format(
        "the bounds are {:.3g} apart, where --tolerance asks for {:.3g}: {}", gap, frame.asked_gap(),
        gap > reference.reachable_gap(output.where)
            ? "the work limit was reached first, as on a flat objective; --work-limit raises it"
            : "floats are too coarse for that"));
  }
  if (!measure.seeks_centre() || output.where.size() != frame.dimensions) return found;

  // A smooth objective fixes its centre only to about the root of the tolerance.
  const double rim = std::clamp(std::sqrt(input.tolerance), 0.01, 0.07);
  const Point centre = frame.cell_of(Point::of(output.where.values()));
  // Bounds wider than the default ones do not widen the rim.
  const double default_side = 3 * frame.box.longest_side();
  const auto is_near_end = [&](int axis) {
    const double at = centre[axis];
    const double low = frame.domain.low[axis];
    const double high = frame.domain.high[axis];
    return std::min(at - low, high - at) <
           rim * (default_side > 0 ? std::min(high - low, default_side) : high - low);
  };
  // Nothing outside could beat a value of 0.
  if (output.lower > 0 && (is_near_end(0) || is_near_end(1) || (frame.dimensions == 3 && is_near_end(2)))) {
    found.emplace_back(
        "the best centre is on the edge of the bounds, so a better one may lie outside; --bounds widens "
        "them");
  }
  return found;
}

std::string summarise(const Measure& measure, const Input& input, const Output& output) {
  std::string text =
      fmt::format("value: {:.8g}\nlower: {}\nupper: {}\n{}: [{}]\n", output.value, output.lower, output.upper,
                  measure.name_of_where(), fmt::join(output.where, ", "));
  if (output.axes) {
    const std::span<const double> axes = output.axes->values();
    text += fmt::format("axes: [[{}], [{}], [{}]]\n", fmt::join(axes.first(3), ", "),
                        fmt::join(axes.subspan(3, 3), ", "), fmt::join(axes.last(3), ", "));
  }
  if (measure.figure == measure::Figure::ring) {
    Reference reference(measure, input);
    const measure::Reading ring =
        reference.read({reference.frame().cell_of(Point::of(output.where.values()))}, 0).front();
    const double unscale = reference.frame().unscale;
    text += measure.unit == measure::Unit::sum
                ? fmt::format("radius: {:.6g}\n", ring.high * unscale)
                : fmt::format("radii: {:.6g} to {:.6g}\n", ring.low * unscale, ring.high * unscale);
  }
  return text + fmt::format("cells: {}\n", output.cells);
}

/// The least is one look at each point. The reference takes some thousands, and in 3D up to millions.
Work work(const Measure& measure, const Input& input) {
  const auto points = static_cast<double>(measure.point_count(input));
  const int dimensions = measure::dimensions_of(input);
  double evaluations = measure.combines.size() > 1 ? 6e3 : 2e3;
  if (dimensions == 3) evaluations *= measure.has_axes(dimensions) ? 500 : 50;
  return {.bytes_read = 4 * dimensions * points,
          .bytes_written = 40,
          .operations = 3 * dimensions * points,
          .reference_operations = 3 * dimensions * evaluations * points};
}

TestPlan test_plan(const Measure& measure) {
  TestPlan plan{.cases = {{.size = "1"},
                          {.size = "2"},
                          {.size = "3", .pattern = "far"},
                          {.size = "19", .options = {{"tolerance", "2e-5"}}},
                          {.size = "601", .options = {{"tolerance", "0.1"}}},
                          {.size = "16411", .options = {{"tolerance", "0.1"}}}},
                .large_cases = {{.size = "70001", .pattern = "clustered", .options = {{"tolerance", "1e-3"}}},
                                {.size = "4099", .pattern = "cocircular"}}};
  int size = 5;
  for (const std::string& pattern : point_patterns())
    plan.cases.push_back({.size = std::to_string(size += 9), .pattern = pattern});
  if (measure.seeks_centre())
    plan.cases.push_back({.size = "33", .options = {{"bounds", "0.7,-3,0.9,0.25"}}});
  if (measure.takes_two_sets) plan.cases.insert(plan.cases.end(), {{.size = "1x300"}, {.size = "257x2"}});

  // A search in 3D takes far more cells, so most of these ask for less.
  const auto in_3d = [](const char* size, const std::string& pattern, const char* tolerance) {
    return Case{.size = size, .pattern = pattern, .options = {{"dimensions", "3"}, {"tolerance", tolerance}}};
  };
  plan.cases.insert(plan.cases.end(), {in_3d("1", "far", "1e-4"), in_3d("5", "far", "0.02"),
                                       in_3d("37", "lattice", "0.05"), in_3d("521", "uniform", "0.3")});
  plan.large_cases.insert(plan.large_cases.end(),
                          {in_3d("16411", "clustered", "0.03"), in_3d("257", "uniform", "1e-4")});
  if (measure.needs_only_hull) {  // Enough points for the tuned variants to sift, of which few or all stay.
    plan.cases.push_back({.size = "8209", .pattern = "cocircular", .options = {{"tolerance", "0.1"}}});
    for (const std::string& pattern : point_patterns()) {
      plan.large_cases.push_back({.size = "131101", .pattern = pattern, .options = {{"tolerance", "0.01"}}});
      plan.large_cases.push_back(in_3d("16411", pattern, "0.1"));
      plan.large_cases.back().options["work-limit"] = "4096";
    }
  }
  if (measure.seeks_centre()) {
    plan.cases.push_back(in_3d("33", "cocircular", "0.02"));
    plan.cases.back().options["bounds"] = "0.7,-3,0,0.9,0.25,1";
  }
  return plan;
}

/// Four numbers, or six in 3D.
Option bounds_option() {
  const auto set = [](std::any& any, std::string_view text) {
    auto& input = std::any_cast<Input&>(any);
    std::vector<double> numbers;
    from_text(text, numbers);
    if (numbers.size() == 6) {
      input.bounds = Bounds{.x0 = numbers[0], .y0 = numbers[1], .x1 = numbers[3], .y1 = numbers[4]};
      input.z_bounds = {numbers[2], numbers[5]};
    } else if (numbers.size() == 4) {
      from_text(text, input.bounds);
      input.z_bounds.reset();
    } else {
      throw InputError(fmt::format("'{}' is not four numbers X0,Y0,X1,Y1, nor six for 3D", text));
    }
  };
  const auto get = [](const std::any& any) {
    const auto& input = std::any_cast<const Input&>(any);
    if (!input.bounds || !input.z_bounds) return to_text(input.bounds);
    const auto [x0, y0, x1, y1] = *input.bounds;
    return fmt::format("{},{},{},{},{},{}", x0, y0, input.z_bounds->front(), x1, y1, input.z_bounds->back());
  };
  return {.name = "bounds",
          .help =
              "X0,Y0,X1,Y1 or X0,Y0,Z0,X1,Y1,Z1 in which to seek the centre; else the points' box, grown by "
              "its longest side",
          .set = set,
          .get = get};
}

Description describe(const Measure& measure) {
  const InputTraits table{.form = Form::table, .columns = 2, .finite = true};
  Description description{
      .summary = std::string(measure.summary),
      .equality = "within-bound",
      .size_help = measure.takes_two_sets ? two_sets_size_help : "N: the number of points",
      .inputs = {input("points", &Input::points, table)},
      .options = {option("tolerance", &Input::tolerance,
                         "The gap allowed between the bounds, relative to the points' box"),
                  option("work-limit", &Input::work_limit, "The most cells to evaluate"),
                  dimensions_option(&Input::dimensions)},
      .outputs = {output("value", &Output::value), output("lower", &Output::lower),
                  output("upper", &Output::upper), output(measure.name_of_where(), &Output::where),
                  output("cells", &Output::cells, {.diagnostic = true})},
      .patterns = point_patterns(),
      .presets = {.quick = {.size = "64"}, .full = {.size = "2^17"}},
      .tests = test_plan(measure)};
  if (measure.takes_two_sets) description.inputs.push_back(input("others", &Input::others, table));
  if (measure.seeks_centre()) description.options.push_back(bounds_option());
  if (measure.has_axes(3)) description.outputs.push_back(output("axes", &Output::axes));
  return description;
}

void generate(const Measure& measure, Input& input, const Recipe& recipe) {
  if (measure.takes_two_sets) {
    const auto [points, others] = generate_two_sets(recipe, input.dimensions);
    input.points = points;
    input.others = others;
  } else {
    input.points = generate_point_set(recipe, recipe.length(), input.dimensions);
  }
}

Picture picture(const Measure& measure, const Input& input, const Output& output) {
  return input.points.columns() == 3 ? measure::draw_in_3d(measure, input, output)
                                     : measure::draw(measure, input, output);
}

/// All measures have the same types, so one of them can lend its own to `define`.
Algorithm contract_of(std::string_view name) {
  const Measure& measure = *std::ranges::find(measure::descriptions(), name, &Measure::name);
  const auto with_measure = [&](auto function) { return std::bind_front(function, std::cref(measure)); };
  BehaviourOf<ShapeMeasure> behaviour{
      .generate = with_measure(generate),
      .validate = with_measure(validate),
      .reference = [&measure](const Input& input) { return Reference(measure, input).solve(); },
      .work = with_measure(work),
      .rule = [](const Input&) { return Rule::within_bound; },
      .judge = with_measure(measure::judge),
      .check_part = with_measure(measure::check_by_subset),
      .picture = with_measure(picture),
      .summarise = with_measure(summarise),
      .warnings = with_measure(warnings),
      .validate_options = with_measure(validate_options)};
  if (measure.takes_two_sets)
    behaviour.size_text = [](const Input& input) { return size_of_two_sets(input.points, input.others); };
  Algorithm algorithm = define<Diameter>(describe(measure), behaviour);
  algorithm.name = name;
  return algorithm;
}

}  // namespace

Algorithm Diameter::contract() { return contract_of(name); }
Algorithm Width::contract() { return contract_of(name); }
Algorithm BoundingBox::contract() { return contract_of(name); }
Algorithm EnclosingBall::contract() { return contract_of(name); }
Algorithm OneMedian::contract() { return contract_of(name); }
Algorithm Annulus::contract() { return contract_of(name); }
Algorithm FitCircle::contract() { return contract_of(name); }
Algorithm PenetrationDepth::contract() { return contract_of(name); }

void add_measures(Registry& registry) {
  for (const Measure& measure : measure::descriptions()) registry.add(contract_of(measure.name));
}

}  // namespace gpuduel
