#include "commands/outputs.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/words.hpp"
#include "formats/output_file.hpp"

namespace gpuduel::app {
namespace {

constexpr Index most_values_shown = 64;

bool names_a_picture(const std::string& path) { return path.ends_with(".png") || path.ends_with(".PNG"); }

void append_nested(std::string& text, const AnyArray& array, std::span<const Index> shape, Index& next,
                   std::string (*show)(const Scalar&)) {
  if (shape.empty()) {
    text += show(array.at(next++));
    return;
  }
  text += '[';
  for (Index i = 0; i < shape.front(); ++i) {
    if (i > 0) text += ", ";
    append_nested(text, array, shape.subspan(1), next, show);
  }
  text += ']';
}

std::string overview(const AnyArray& array) {
  const std::string size =
      array.rank() == 2 ? fmt::format("{}x{}", array.columns(), array.rows()) : std::to_string(array.size());
  return fmt::format("{} {} values: {}, {}, {} ... {} (-o FILE saves them)", size, name_of(array.type()),
                     to_text(array.at(0)), to_text(array.at(1)), to_text(array.at(2)),
                     to_text(array.at(array.size() - 1)));
}

}  // namespace

std::string json_number(const Scalar& value) {
  if (!std::holds_alternative<float>(value) && !std::holds_alternative<double>(value)) return to_text(value);
  const double number = to_double(value);
  const std::string text = to_text(number);
  if (!std::isfinite(number)) return '"' + text + '"';
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string nested_list(const AnyArray& array, std::string (*show)(const Scalar&)) {
  std::string text;
  Index next = 0;
  append_nested(text, array, array.shape(), next, show);
  return text;
}

OutputFile::OutputFile(const Algorithm& algorithm, const std::string& argument)
    : algorithm_(&algorithm), field_(&algorithm.outputs.front()), path_(argument) {
  // A path may hold an equals sign too, after a slash or a dot.
  const std::size_t mark = argument.find_first_of("=/.");
  if (mark != std::string::npos && argument[mark] == '=') {
    std::vector<std::string> names;
    names.reserve(algorithm.outputs.size());
    for (const OutputField& field : algorithm.outputs) names.push_back(field.name);
    try {
      field_ = &algorithm.outputs[position_of(argument.substr(0, mark), names)];
    } catch (const InputError& error) {
      throw InputError(fmt::format("-o: the output {}", error.what()));
    }
    path_ = argument.substr(mark + 1);
    is_named_ = true;
  }
  require_array_path(path_);
}

void OutputFile::require_apart_from(const OutputFile& other) const {
  if (!is_replaceable(path_) || !is_replaceable(other.path_)) return;
  const auto place = [](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path));
  };
  if (place(path_) == place(other.path_))
    throw InputError(fmt::format("-o: {} is named twice; give each output a file of its own", path_));
}

void OutputFile::write(const std::any& input, const std::any& output) const {
  if (names_a_picture(path_) && !is_named_ && algorithm_->picture) {
    write_png(path_, algorithm_->picture(input, output));
    return;
  }

  const std::optional<AnyArray> array = field_->get(output);
  if (!array)
    throw InputError(fmt::format("-o: {} gives no '{}' with these options", algorithm_->name, field_->name));
  if (names_a_picture(path_) && field_->y_upwards) {
    Picture picture = colour_map(*array);
    picture.flip_vertically();
    write_png(path_, picture);
  } else {
    write_array(path_, *array);
  }
}

std::string outputs_as_text(const Algorithm& algorithm, const std::any& output) {
  std::string text;
  for (const OutputField& field : algorithm.outputs) {
    const std::optional<AnyArray> array = field.get(output);
    if (!array) continue;
    text += fmt::format("{}: {}\n", field.name,
                        array->size() > most_values_shown ? overview(*array) : nested_list(*array, to_text));
  }
  return text;
}

std::string outputs_as_json(const Algorithm& algorithm, const std::any& output) {
  std::vector<std::string> members;
  for (const OutputField& field : algorithm.outputs) {
    if (const std::optional<AnyArray> array = field.get(output)) {
      members.push_back(fmt::format("\"{}\": {}", field.name, nested_list(*array, json_number)));
    }
  }
  return fmt::format("{{{}}}", fmt::join(members, ", "));
}

}  // namespace gpuduel::app
