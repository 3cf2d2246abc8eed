#include <gpuduel/algorithms/measures.hpp>

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/contract.hpp>
#include <gpuduel/registry.hpp>

#include "algorithms/measures/checks.hpp"
#include "algorithms/measures/reference.hpp"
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
  if (input.bounds && !measure.seeks_centre())
    throw InputError(fmt::format("{} seeks a direction, so it takes no bounds", measure.name));
  require_valid_bounds(input.bounds);
}

void validate(const Measure& measure, const Input& input) {
  if (input.points.size() == 0) throw InputError("there are no points");
  if (measure.takes_two_sets != (input.others.size() > 0)) {
    throw InputError(measure.takes_two_sets ? "there are no points in the second set"
                                            : fmt::format("{} takes one set of points", measure.name));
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
  if (!measure.seeks_centre() || output.where.size() != 2) return found;

  // A smooth objective fixes its centre only to about the root of the tolerance.
  const double rim = std::clamp(std::sqrt(input.tolerance), 0.01, 0.07);
  const Point centre = reference.cell_for({.x = output.where[0], .y = output.where[1]});
  // Bounds wider than the default ones do not widen the rim.
  const double default_side = 3 * std::max(frame.box.width(), frame.box.height());
  const auto is_near_end = [&](double at, double low, double high) {
    return std::min(at - low, high - at) <
           rim * (default_side > 0 ? std::min(high - low, default_side) : high - low);
  };
  const Bounds& domain = frame.domain;
  // Nothing outside could beat a value of 0.
  if (output.lower > 0 &&
      (is_near_end(centre.x, domain.x0, domain.x1) || is_near_end(centre.y, domain.y0, domain.y1))) {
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
  if (measure.figure == measure::Figure::ring) {
    Reference reference(measure, input);
    const measure::Reading ring =
        reference.read({reference.cell_for({.x = output.where[0], .y = output.where[1]})}, 0).front();
    const double unscale = reference.frame().unscale;
    text += measure.unit == measure::Unit::sum
                ? fmt::format("radius: {:.6g}\n", ring.high * unscale)
                : fmt::format("radii: {:.6g} to {:.6g}\n", ring.low * unscale, ring.high * unscale);
  }
  return text + fmt::format("cells: {}\n", output.cells);
}

/// The least is one look at each point. The reference takes some thousands.
Work work(const Measure& measure, const Input& input) {
  const auto points = static_cast<double>(measure.point_count(input));
  const double evaluations = measure.combines.size() > 1 ? 6e3 : 2e3;
  return {.bytes_read = 8 * points,
          .bytes_written = 40,
          .operations = 6 * points,
          .reference_operations = 6 * evaluations * points};
}

TestPlan test_plan(const Measure& measure) {
  TestPlan plan{.cases = {{.size = "1"},
                          {.size = "2"},
                          {.size = "3", .pattern = "far"},
                          {.size = "19", .options = {{"tolerance", "2e-5"}}},
                          {.size = "16411", .options = {{"tolerance", "0.1"}}}},
                .large_cases = {{.size = "70001", .pattern = "clustered", .options = {{"tolerance", "1e-3"}}},
                                {.size = "4099", .pattern = "cocircular"}}};
  int size = 5;
  for (const std::string& pattern : point_patterns())
    plan.cases.push_back({.size = std::to_string(size += 9), .pattern = pattern});
  if (measure.seeks_centre())
    plan.cases.push_back({.size = "33", .options = {{"bounds", "0.7,-3,0.9,0.25"}}});
  if (measure.takes_two_sets) plan.cases.insert(plan.cases.end(), {{.size = "1x300"}, {.size = "257x2"}});
  return plan;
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
                  option("work-limit", &Input::work_limit, "The most cells to evaluate")},
      .outputs = {output("value", &Output::value), output("lower", &Output::lower),
                  output("upper", &Output::upper), output(measure.name_of_where(), &Output::where),
                  output("cells", &Output::cells, {.diagnostic = true})},
      .patterns = point_patterns(),
      .presets = {.quick = {.size = "64"}, .full = {.size = "2^17"}},
      .tests = test_plan(measure)};
  if (measure.takes_two_sets) description.inputs.push_back(input("others", &Input::others, table));
  if (measure.seeks_centre()) {
    description.options.push_back(
        option("bounds", &Input::bounds,
               "X0,Y0,X1,Y1 in which to seek the centre; else the points' box, grown by its longer side"));
  }
  return description;
}

void generate(const Measure& measure, Input& input, const Recipe& recipe) {
  if (measure.takes_two_sets) {
    const auto [points, others] = generate_two_sets(recipe);
    input.points = points;
    input.others = others;
  } else {
    input.points = generate_points(recipe, recipe.length());
  }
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
      .picture = with_measure(measure::draw),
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
