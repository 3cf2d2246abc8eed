#include "lab/checking/test_case.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/contract.hpp>

#include "terminal/text_table.hpp"

namespace gpuduel::lab {
namespace {

std::vector<double> values_of(const AnyArray& array) {
  return with_element_type(array.type(), [&]<class T>(T) {
    const Array<T> values = array.as<T>();
    return std::vector<double>(values.begin(), values.end());
  });
}

AnyArray as_whole_numbers(const AnyArray& array, double factor) {
  return with_element_type(array.type(), [&]<class T>(T) {
    std::vector<T> values = array.as<T>().to_vector();
    if constexpr (std::is_floating_point_v<T>) {
      for (T& value : values) value = static_cast<T>(std::floor(value * factor));
    }
    return AnyArray(array.shape(), std::move(values));
  });
}

std::any make_input(const Algorithm& algorithm, const Lab& lab, const Task& task, const Test& test,
                    const std::string& size, std::uint64_t seed) {
  const Case wanted{
      .size = size, .pattern = test.pattern, .type = task.type, .options = test.options, .seed = seed};
  std::any input = test.inputs.empty() ? algorithm.make_input(wanted) : algorithm.input_with(test.options);
  for (const InputField& field : algorithm.inputs) {
    if (const auto file = test.inputs.find(field.name); file != test.inputs.end()) {
      field.set(input, read_array(lab.folder / file->second,
                                  {.form = field.form, .type = field.type.value_or(task.type)}));
    } else if (test.whole_numbers != 0) {
      field.set(input, as_whole_numbers(field.get(input), test.whole_numbers));
    }
  }
  algorithm.require_valid(input);
  return input;
}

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

Picture draw_difference(const AnyArray& grid, const std::vector<double>& actual,
                        const std::vector<bool>& wrong) {
  // One scale for both, which wild values must not stretch.
  std::vector<double> both = values_of(grid);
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

TestCase::TestCase(const Algorithm& algorithm, const Lab& lab, const Task& task, const Test& test,
                   std::string size, std::uint64_t seed)
    : size_(std::move(size)),
      tolerance_(test.tolerance),
      input_(make_input(algorithm, lab, task, test, size_, seed)),
      request_{.task = task.name, .options = algorithm.settings_of(input_)} {
  request_.options.erase("seed");  // Grading keeps it secret.
  for (const InputField& field : algorithm.inputs) {
    const AnyArray array = field.get(input_);
    request_.inputs[field.name] = {static_cast<int>(array.rows()), static_cast<int>(array.columns()),
                                   values_of(array)};
  }
  const std::any expected = algorithm.run_reference(input_);
  for (const OutputField& field : algorithm.outputs) {
    const bool is_checked =
        task.outputs.empty() ? !field.diagnostic : std::ranges::count(task.outputs, field.name) > 0;
    const std::string& shown_as =
        task.shown_as.contains(field.name) ? task.shown_as.at(field.name) : field.name;
    if (const std::optional<AnyArray> array = field.get(expected); array && is_checked)
      outputs_.push_back({field.name, shown_as, *array, field.y_upwards});
  }
  if (!task.outputs.empty())
    std::ranges::sort(outputs_, {},
                      [&](const Output& output) { return std::ranges::find(task.outputs, output.name); });
  if (outputs_.empty()) throw InputError(fmt::format("the task {} checks no output", task.name));
}

std::optional<Difference> TestCase::compare(const Reply& reply) const {
  for (const Output& output : outputs_) {
    const auto found = reply.outputs.find(output.name);
    if (found == reply.outputs.end())
      throw InputError(fmt::format("the lab's driver does not hand in the output '{}'", output.name));
    const std::vector<double>& actual = found->second.values;
    const std::vector<double> expected = values_of(output.expected);
    if (actual.size() != expected.size()) {
      return Difference{fmt::format("Expected {} values in {}, and got {}.\n{}", expected.size(),
                                    output.shown_as, actual.size(), describe_inputs())};
    }

    std::vector<bool> wrong(expected.size());
    for (std::size_t i = 0; i < wrong.size(); ++i) {
      const bool is_same = actual[i] == expected[i] || (std::isnan(actual[i]) && std::isnan(expected[i]));
      wrong[i] = !is_same && !std::islessequal(std::abs(actual[i] - expected[i]), tolerance_);
    }
    if (std::ranges::count(wrong, true) == 0) continue;
    Difference difference{describe(output, actual, wrong) + describe_inputs()};
    if (output.expected.rank() == 2) difference.picture = draw_difference(output.expected, actual, wrong);
    if (difference.picture && output.y_upwards) difference.picture->flip_vertically();
    return difference;
  }
  return {};
}

std::string TestCase::describe(const Output& output, const std::vector<double>& actual,
                               const std::vector<bool>& wrong) const {
  constexpr Index neighbours = 3;
  const Index first = std::ranges::find(wrong, true) - wrong.begin();
  const double expected = to_double(output.expected.at(first));
  std::vector<app::Row> rows{{"", "expected", "actual", ""}};
  for (Index i = std::max<Index>(first - neighbours, 0); i <= first + neighbours && i < std::ssize(actual);
       ++i) {
    rows.push_back({output.shown_as + position_of(output.expected, i), show(to_double(output.expected.at(i))),
                    show(actual[i]), wrong[i] ? "wrong" : ""});
  }
  std::string text =
      fmt::format("Wrong values: {} of {}. The first is {}{}.\n{}", std::ranges::count(wrong, true),
                  wrong.size(), output.shown_as, position_of(output.expected, first), app::lay_out(rows, 1));
  if (tolerance_ != 0) text += fmt::format("A value may be off by {}.\n", tolerance_);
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
