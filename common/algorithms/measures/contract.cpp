#include <gpuduel/algorithms/measures.hpp>

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/contract.hpp>
#include <gpuduel/registry.hpp>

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

bool seeks_centre(const Measure& measure) { return measure.family() == Family::distance; }
const char* name_of_where(const Measure& measure) { return seeks_centre(measure) ? "centre" : "direction"; }
double allowed_gap(const Frame& frame) { return frame.allowed_gap * frame.unscale; }

void validate(const Measure& measure, const Input& input) {
  if (input.points.size() == 0) throw InputError("there are no points");
  if (measure.takes_two_sets != (input.others.size() > 0)) {
    throw InputError(measure.takes_two_sets ? "there are no points in the second set"
                                            : fmt::format("{} takes one set of points", measure.name));
  }
  if (!std::isfinite(input.tolerance) || input.tolerance <= 0)
    throw InputError("--tolerance must be a number above 0");
  if (input.work_limit < least_work_limit || input.work_limit > Index{1} << 24)
    throw InputError(fmt::format("--work-limit must be from 128 to 16777216, not {}", input.work_limit));
  if (input.bounds && !seeks_centre(measure))
    throw InputError(fmt::format("{} seeks a direction, so it takes no bounds", measure.name));
  require_valid_bounds(input.bounds);
  require_fitting_reach(Frame(measure, input).placement.reach);
}

Verdict fault(std::string output, std::string expected, std::string got) {
  return {.rule = Rule::within_bound,
          .mismatch =
              Mismatch{.output = std::move(output), .expected = std::move(expected), .got = std::move(got)}};
}

/// Checks what one evaluation can: that the bounds are close, and that `where` does reach the value.
Verdict check_witness(const Measure& measure, const Input& input, const Output& got, double widest_gap) {
  const bool is_enclosed = got.lower <= got.value && got.value <= got.upper;
  if (!is_enclosed) return fault("value", fmt::format("{} to {}", got.lower, got.upper), to_text(got.value));
  if (got.upper - got.lower > widest_gap)
    return fault("upper", fmt::format("at most {:.3g} above {}", widest_gap, got.lower), to_text(got.upper));
  if (got.where.size() != 2) return fault(name_of_where(measure), "two numbers", to_text(got.where.size()));

  Reference reference(measure, input);
  const Frame& frame = reference.frame();
  const Point where{.x = got.where[0], .y = got.where[1]};
  const Point cell = reference.cell_for(where);
  // Far from the origin, even a double holds a centre only roughly.
  const double blur = seeks_centre(measure) ? 0x1p-52 * (std::abs(where.x) + std::abs(where.y)) : 0;
  const double margin = blur * frame.placement.scale;
  const Bounds& domain = frame.domain;
  const bool is_legal = seeks_centre(measure)
                            ? cell.x >= domain.x0 - margin && cell.x <= domain.x1 + margin &&
                                  cell.y >= domain.y0 - margin && cell.y <= domain.y1 + margin
                            : std::abs(std::hypot(where.x, where.y) - 1) < 1e-12;
  const std::string shown = to_text(got.where.to_vector());
  if (!is_legal)
    return fault(name_of_where(measure), seeks_centre(measure) ? "one in the bounds" : "a unit vector",
                 shown);

  const measure::Reading reading = reference.read({cell}, 0).front();
  const double reached = reference.estimate(cell, reading).value;
  const double slack = blur * (measure.unit == measure::Unit::sum ? static_cast<double>(frame.count) : 2);
  if (reached > got.upper + slack || reached + reading.doubt * frame.unscale < got.lower - slack) {
    return fault(name_of_where(measure), fmt::format("one with a value from {} to {}", got.lower, got.upper),
                 fmt::format("{}, with {}", shown, reached));
  }
  return {.rule = Rule::within_bound};
}

/// The gap that rounding alone may leave at `where`, or else the one that was asked for.
double reachable_gap(const Measure& measure, const Input& input, const Output& output) {
  const Reference reference(measure, input);
  const double allowed = allowed_gap(reference.frame());
  if (output.where.size() != 2) return allowed;
  const Point cell = reference.cell_for({.x = output.where[0], .y = output.where[1]});
  return std::max(allowed, 4 * reference.estimate(cell, {}).error);
}

/// Two enclosures of one number must overlap.
Verdict check_against(const Output& known, const Measure& measure, const Input& input, const Output& got,
                      double widest_gap) {
  if (got.lower > known.upper)
    return fault("lower", fmt::format("at most {}", known.upper), to_text(got.lower));
  if (got.upper < known.lower)
    return fault("upper", fmt::format("at least {}", known.lower), to_text(got.upper));
  return check_witness(measure, input, got, widest_gap);
}

/// The witness shows that the value is reached. A short search looks for a place that is better.
Verdict check_briefly(const Measure& measure, const Input& input, const Output& got) {
  Input brief = input;
  brief.work_limit = least_work_limit;
  const bool was_cut_short = 4 * got.cells > input.work_limit;
  return check_against(Reference(measure, brief).solve(), measure, input, got,
                       was_cut_short ? HUGE_VAL : reachable_gap(measure, input, got));
}

/// Only a search that the reference finds hard may stop short.
Judge<ShapeMeasure> judge(const Measure& measure, const Input& input) {
  const Output known = Reference(measure, input).solve();
  const double asked = reachable_gap(measure, input, known);
  const double gap = known.upper - known.lower;
  const double widest = gap > asked || 4 * known.cells > input.work_limit ? 4 * std::max(gap, asked) : asked;
  return [&measure, input, known, widest](const Output& got) {
    return check_against(known, measure, input, got, widest);
  };
}

std::vector<std::string> warnings(const Measure& measure, const Input& input, const Output& output) {
  const Reference reference(measure, input);
  const Frame& frame = reference.frame();
  std::vector<std::string> found;
  if (const double gap = output.upper - output.lower; gap > allowed_gap(frame)) {
    found.push_back(fmt::format(
        "the bounds are {:.3g} apart, where --tolerance asks for {:.3g}: {}", gap, allowed_gap(frame),
        gap > reachable_gap(measure, input, output)
            ? "the work limit was reached first, as on a flat objective; --work-limit raises it"
            : "floats are too coarse for that"));
  }
  if (!seeks_centre(measure) || output.where.size() != 2) return found;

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
                  name_of_where(measure), fmt::join(output.where, ", "));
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
  if (seeks_centre(measure)) plan.cases.push_back({.size = "33", .options = {{"bounds", "0.7,-3,0.9,0.25"}}});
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
                  output("upper", &Output::upper), output(name_of_where(measure), &Output::where),
                  output("cells", &Output::cells, {.diagnostic = true})},
      .patterns = point_patterns(),
      .presets = {.quick = {.size = "64"}, .full = {.size = "2^17"}},
      .tests = test_plan(measure)};
  if (measure.takes_two_sets) description.inputs.push_back(input("others", &Input::others, table));
  if (seeks_centre(measure)) {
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
      .judge = with_measure(judge),
      .check_part = with_measure(check_briefly),
      .picture = with_measure(measure::draw),
      .summarise = with_measure(summarise),
      .warnings = with_measure(warnings)};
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
