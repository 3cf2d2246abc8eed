#include <gpuduel/algorithms/nbody.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include <gpuduel/contract.hpp>
#include <gpuduel/reference.hpp>
#include <gpuduel/registry.hpp>

#include "algorithms/nbody/bodies.hpp"
#include "algorithms/nbody/picture.hpp"

namespace gpuduel {
namespace {

using Input = NBody::Input;
using Output = NBody::Output;

/// The sum over all pairs in double, at some of the bodies.
class DirectSum {
 public:
  DirectSum(const Input& input, std::vector<Index> bodies)
      : count_(input.points.rows()),
        bodies_(std::move(bodies)),
        field_(2 * bodies_.size()),
        bounds_(bodies_.size()) {
    const PlacedBodies placed(input);
    const Array<float>& words = placed.words;
    std::vector<std::array<double, 3>> sources;
    for (Index i = 0; i < words.size(); i += 4) {
      if (words[i + 2] != 0) sources.push_back({words[i], words[i + 1], words[i + 2] * placed.unscale});
    }
    const double allowance = error_allowance(input.terms);
    parallel_for(std::ssize(bodies_), 20 * std::ssize(sources) + 1, [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        const double own_x = words[4 * bodies_[i]];
        const double own_y = words[4 * bodies_[i] + 1];
        std::array<double, 3> sums{};
        for (const auto& [x, y, mass] : sources) {
          const double squared = (x - own_x) * (x - own_x) + (y - own_y) * (y - own_y);
          if (squared == 0) continue;
          const double weight = mass / squared;
          sums[0] += weight * (x - own_x);
          sums[1] += weight * (y - own_y);
          sums[2] += std::abs(weight) * std::sqrt(squared);
        }
        field_[2 * i] = sums[0];
        field_[2 * i + 1] = sums[1];
        bounds_[i] = allowance * sums[2];
      }
    });
  }

  Array<double> field() const { return {{std::ssize(bodies_), 2}, field_}; }

  /// The bound is on the length of a body's error, not on its x and y apart.
  Verdict operator()(const Output& output) const {
    const Array<double>& got = output.field;
    if (got.shape() != Shape{count_, 2})
      return compare_identical("field", AnyArray::shape_only(ElementType::f64, {count_, 2}), got);
    Verdict verdict{.rule = Rule::within_bound};
    bool admits_zeros = std::ranges::any_of(field_, [](double value) { return value != 0; });
    for (Index i = 0; i < std::ssize(bodies_); ++i) {
      const Index body = bodies_[i];
      const double x = field_[2 * i];
      const double y = field_[2 * i + 1];
      admits_zeros = admits_zeros && std::hypot(x, y) <= bounds_[i];
      if (std::hypot(got(body, 0) - x, got(body, 1) - y) <= bounds_[i]) continue;
      if (verdict.mismatch) {
        ++verdict.mismatch->wrong_count;
        continue;
      }
      verdict.mismatch = {.output = "field",
                          .position = {body},
                          .expected = fmt::format("({:.9g}, {:.9g}) +- {:.3g}", x, y, bounds_[i]),
                          .got = fmt::format("({:.9g}, {:.9g})", got(body, 0), got(body, 1)),
                          .total_count = std::ssize(bodies_)};
    }
    if (admits_zeros) verdict.caveat = "the bound would also admit zeros";
    return verdict;
  }

 private:
  Index count_;
  std::vector<Index> bodies_;
  std::vector<double> field_;
  std::vector<double> bounds_;
};

DirectSum at_every_body(const Input& input) {
  std::vector<Index> bodies(input.points.rows());
  std::iota(bodies.begin(), bodies.end(), 0);
  return {input, std::move(bodies)};
}

/// At bodies spread evenly from the first to the last, and at the first whose field is not finite.
Verdict check_part(const Input& input, const Output& output) {
  constexpr Index steps = 1023;
  const Index last = input.points.rows() - 1;
  std::vector<Index> bodies;
  for (Index step = 0; step <= steps; ++step) bodies.push_back(step * last / steps);
  const double* const odd =
      std::ranges::find_if(output.field, [](double value) { return !std::isfinite(value); });
  if (odd != output.field.end()) bodies.push_back(std::min((odd - output.field.begin()) / 2, last));
  std::ranges::sort(bodies);
  bodies.erase(std::ranges::unique(bodies).begin(), bodies.end());
  return DirectSum(input, std::move(bodies))(output);
}

void validate_options(const Input& input) {
  if (input.terms < 1 || input.terms > most_terms)
    throw InputError(fmt::format("--terms must be from 1 to {}, not {}", most_terms, input.terms));
}

/// Generated masses are not all ones, which would hide a mass at the wrong body. With only one mass, a body's
/// bound is that of a single term, so no other term can hide an error in it.
void generate(Input& input, Recipe recipe) {
  const Index count = recipe.length();
  const bool has_one_mass = recipe.pattern == "one-mass";
  if (has_one_mass) recipe.pattern = "uniform";
  input.points = generate_points(recipe, count);
  const std::uint64_t seed = recipe.next().seed;
  std::vector<double> masses(count);
  if (!has_one_mass) {
    for (Index body = 0; body < count; ++body) masses[body] = 0.5 + random_fraction(seed, body);
  } else if (count > 0) {
    masses[random_bits(seed, 0) % count] = 1;
  }
  input.masses = std::move(masses);
}

/// The least is one series built and one summed for each body. The reference skips sources with no mass.
Work work(const Input& input) {
  const auto bodies = static_cast<double>(input.points.rows());
  const double sources = bodies - static_cast<double>(std::ranges::count(input.masses, 0.0));
  return {.bytes_read = 12 * bodies,
          .bytes_written = 8 * bodies,
          .operations = 16 * input.terms * bodies,
          .reference_operations = 20 * bodies * sources,
          .reference_bytes = 88 * bodies};
}

std::string summarise(const Input&, const Output& output) {
  constexpr Index most_shown = 8;
  std::string text = describe_field(output) + "\nfield:\n";
  for (Index body = 0; body < std::min(output.field.rows(), most_shown); ++body)
    text += fmt::format("  {:.7g} {:.7g}\n", output.field(body, 0), output.field(body, 1));
  return text + (output.field.rows() > most_shown ? "  ... (-o FILE saves them)\n" : "");
}

/// A close neighbour's pull is the strongest, and rounding both to one place leaves it out.
std::vector<std::string> warnings(const Input& input, const Output&) {
  const Array<float> words = PlacedBodies(input).words;
  struct Body {
    std::pair<float, float> place;
    Index row = 0;
  };
  std::vector<Body> bodies(input.points.rows());
  for (Index row = 0; row < std::ssize(bodies); ++row)
    bodies[row] = {{words[4 * row], words[4 * row + 1]}, row};
  std::ranges::sort(bodies, {}, [](const Body& body) { return std::pair(body.place, body.row); });
  const auto given = [&](Index row) { return std::pair(input.points(row, 0), input.points(row, 1)); };
  const auto merged = std::ranges::adjacent_find(bodies, [&](const Body& one, const Body& next) {
    return one.place == next.place && given(one.row) != given(next.row);
  });
  if (merged == bodies.end()) return {};
  return {
      fmt::format("some bodies, such as {} and {}, are too close to tell apart in a box of this size, and "
                  "ignore each other",
                  merged[0].row, merged[1].row)};
}

std::vector<std::string> patterns() {
  std::vector<std::string> names = point_patterns();
  names.emplace_back("one-mass");
  return names;
}

}  // namespace

Algorithm NBody::contract() {
  return define<NBody>(
      {.summary = "The pull of bodies in the plane on each other, by all pairs or by multipoles",
       .equality = "within-bound",
       .size_help = "N: the number of bodies",
       .inputs = {input("points", &Input::points, {.form = Form::table, .columns = 2, .finite = true}),
                  input("masses", &Input::masses,
                        {.finite = true, .option_help = "A mass of any sign for each body; else ones"})},
       .options = {option("terms", &Input::terms, "Of a multipole series, 1 to 16; each halves the error")},
       .outputs = {output("field", &Output::field)},
       .patterns = patterns(),
       .presets = {.quick = {.size = "1000"},
                   .full = {.size = "2^16"},
                   .headline = Case{.size = "2^20"},
                   .headline_variants = {"cuda/tuned"},
                   .further_headlines = {{.size = "2^17", .pattern = "clustered"}}},
       .tests = {.sizes = {"1", "2", "9", "33", "257", "1025"},
                 .options = {{}, {{"terms", "5"}}},
                 .cases = {{.size = "2053", .pattern = "clustered"},
                           {.size = "2053", .pattern = "one-mass", .options = {{"terms", "1"}}}},
                 .large_cases = {{.size = "20011", .pattern = "clustered"},
                                 {.size = "17011", .pattern = "duplicates"},
                                 {.size = "131101", .pattern = "one-mass"}}}},
      {.generate = generate,
       .validate = [](const Input& input) { require_placeable(input); },
       .reference = [](const Input& input) { return Output{at_every_body(input).field()}; },
       .work = work,
       .size_text = [](const Input& input) { return std::to_string(input.points.rows()); },
       .rule = [](const Input&) { return Rule::within_bound; },
       .judge = at_every_body,
       .check_part = check_part,
       .picture = draw_field,
       .summarise = summarise,
       .warnings = warnings,
       .validate_options = validate_options});
}

void add_nbody(Registry& registry) { registry.add(NBody::contract()); }

}  // namespace gpuduel
