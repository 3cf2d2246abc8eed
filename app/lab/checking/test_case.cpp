#include "lab/checking/test_case.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <fmt/format.h>

#include <gpuduel/verdict.hpp>

#include "core/count_and_noun.hpp"
#include "core/within_bound.hpp"
#include "terminal/text_table.hpp"

namespace gpuduel::lab {
namespace {

/// With no more digits than the value's own type has.
std::string show(double value) {
  const auto single = static_cast<float>(value);
  const bool is_unset = std::isnan(value)
                            ? std::bit_cast<std::uint32_t>(single) == poison_word
                            : value == poison_word || value == static_cast<std::int32_t>(poison_word);
  if (is_unset) return "unset";
  const bool is_whole = value == std::floor(value) && std::abs(value) < 1e15;
  return !is_whole && single == value ? to_text(single) : fmt::format("{}", value);
}

std::string position_of(const AnyArray& array, Index index) {
  if (array.rank() == 0) return "";
  if (array.rank() == 1) return fmt::format("[{}]", index);
  return fmt::format("[{}][{}]", index / array.columns(), index % array.columns());
}

Picture draw_difference(const Array<double>& grid, const std::vector<double>& actual,
                        const std::vector<bool>& wrong) {
  // One scale for both, which wild values must not stretch.
  std::vector<double> both = grid.to_vector();
  const auto [least, greatest] = std::ranges::minmax(both);
  for (const double value : actual)
    both.push_back(least <= greatest ? std::clamp(value, least, greatest) : value);
  const Picture colours = colour_map(AnyArray({2 * grid.rows(), grid.columns()}, std::move(both)));

  constexpr int gap = 8;
  constexpr Colour red{.red = 213, .green = 45, .blue = 0};
  constexpr Colour grey{.red = 220, .green = 220, .blue = 220};
  const auto rows = static_cast<int>(grid.rows());
  const auto columns = static_cast<int>(grid.columns());
  const int zoom = std::max(1, 320 / std::max(rows, columns));
  const int panel = columns * zoom + gap;
  Picture picture(3 * panel - gap, rows * zoom, Colour{});
  for (int y = 0; y < rows * zoom; ++y) {
    for (int x = 0; x < columns * zoom; ++x) {
      picture.set(x, y, colours.at(x / zoom, y / zoom));
      picture.set(panel + x, y, colours.at(x / zoom, rows + y / zoom));
      picture.set(2 * panel + x, y, wrong[y / zoom * columns + x / zoom] ? red : grey);
    }
  }
  return picture;
}

}  // namespace

TestCase::TestCase(const Task& task, const Test& test, Example example)
    : size_(std::move(example.size)),
      tolerance_(test.tolerance),
      relative_tolerance_(test.relative_tolerance),
      algorithms_input_(std::move(example.algorithms_input)),
      request_{
          .task = task.name, .options = std::move(example.options), .inputs = std::move(example.inputs)} {
  for (const ExpectedOutput& output : example.outputs) {
    if (task.outputs.empty() ? output.is_diagnostic : std::ranges::count(task.outputs, output.name) == 0)
      continue;
    const auto renamed = task.shown_as.find(output.name);
    outputs_.push_back({output, renamed == task.shown_as.end() ? output.name : renamed->second});
  }
  if (!task.outputs.empty())
    std::ranges::sort(outputs_, {},
                      [&](const Output& output) { return std::ranges::find(task.outputs, output.name); });
  if (outputs_.empty()) throw InputError(fmt::format("the task {} checks no output", task.name));
}

Comparison TestCase::compare(const Reply& reply) const {
  Comparison comparison;
  for (const Output& output : outputs_) {
    const auto found = reply.outputs.find(output.name);
    if (found == reply.outputs.end())
      throw InputError(fmt::format("the lab's driver does not hand in the output '{}'", output.name));
    const std::vector<double>& actual = found->second.values;
    const Array<double>& expected = output.values;
    if (std::ssize(actual) != expected.size()) {
      return {.difference =
                  fmt::format("Expected {} in {}, and got {}.\n{}", count_and_noun(expected.size(), "value"),
                              output.shown_as, actual.size(), describe_inputs())};
    }

    const std::vector<double> bounds = bounds_of(output);
    const Verdict verdict =
        compare_within(output.shown_as, expected, bounds, AnyArray(expected.shape(), actual));
    if (comparison.caveat.empty()) comparison.caveat = verdict.caveat;
    if (verdict.ok()) continue;
    if (!verdict.mismatch) throw InputError("the lab's tolerance is too large to check anything");

    std::vector<bool> wrong(actual.size());
    for (Index i = 0; i < expected.size(); ++i)
      wrong[i] = !is_within_bound(expected[i], bounds[i], actual[i]);
    comparison.difference = describe(output, actual, wrong) + describe_inputs();
    if (expected.rank() == 2) comparison.picture = draw_difference(expected, actual, wrong);
    if (comparison.picture && output.y_upwards) comparison.picture->flip_vertically();
    break;
  }
  return comparison;
}

std::vector<double> TestCase::bounds_of(const Output& output) const {
  std::vector<double> bounds;
  bounds.reserve(output.values.size());
  for (const double value : output.values)
    bounds.push_back(tolerance_ + (std::isfinite(value) ? relative_tolerance_ * std::abs(value) : 0));
  return bounds;
}

std::string TestCase::describe(const Output& output, const std::vector<double>& actual,
                               const std::vector<bool>& wrong) const {
  constexpr Index neighbours = 3;
  const Index first = std::ranges::find(wrong, true) - wrong.begin();
  const double expected = output.values[first];
  std::vector<app::Row> rows{{"", "expected", "actual", ""}};
  for (Index i = std::max<Index>(first - neighbours, 0); i <= first + neighbours && i < std::ssize(actual);
       ++i) {
    rows.push_back({output.shown_as + position_of(output.values, i), show(output.values[i]), show(actual[i]),
                    wrong[i] ? "wrong" : ""});
  }
  std::string text =
      fmt::format("Wrong values: {} of {}. The first is {}{}.\n{}", std::ranges::count(wrong, true),
                  wrong.size(), output.shown_as, position_of(output.values, first), app::lay_out(rows, 1));
  if (relative_tolerance_ != 0) {
    text += fmt::format("A value may be off by {}{} times its size.\n",
                        tolerance_ == 0 ? "" : fmt::format("{}, plus ", tolerance_), relative_tolerance_);
  } else if (tolerance_ != 0) {
    text += fmt::format("A value may be off by {}.\n", tolerance_);
  }
  if (show(actual[first]) == "unset") {
    text +=
        "\"unset\" is memory that nothing wrote: this value was never stored, or came from outside an "
        "array.\n";
  } else if (expected != std::floor(expected) &&
             std::abs(actual[first] - expected) < 1e-5 * std::abs(expected)) {
    text +=
        "That is only rounding. Keep the handout's order of operations, in floats; in GLSL, use `precise`.\n";
  }
  return text;
}

/// An input that is small enough to work through by hand.
std::string TestCase::describe_inputs() const {
  std::string text;
  for (const auto& [name, table] : request_.inputs) {
    if (table.size() > 16) return "";
    if (table.size() == 0) continue;
    text += fmt::format("Input {}:", name);
    for (int i = 0; i < table.size(); ++i)
      text += (i > 0 && table.columns > 1 && i % table.columns == 0 ? " / " : " ") + show(table.values[i]);
    text += '\n';
  }
  return text;
}

}  // namespace gpuduel::lab
