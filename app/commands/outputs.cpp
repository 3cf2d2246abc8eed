#include "commands/outputs.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <list>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/input_loading.hpp"
#include "core/words.hpp"
#include "formats/images/picture_size.hpp"
#include "formats/images/png_writer.hpp"
#include "formats/output_file.hpp"
#include "formats/output_stream.hpp"
#include "formats/text/ascii.hpp"
#include "report/picture_figure.hpp"

namespace gpuduel::app {
namespace {

constexpr Index most_values_shown = 64;

bool has_ending(const std::string& path, std::string_view ending) {
  return formats::equal_in_any_case(std::filesystem::path(path).extension().string(), ending);
}

void require_output_path(const std::string& path) {
  require_writable(path);
  try {
    if (!has_ending(path, ".svg")) require_array_path(path);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}; a figure's in .svg", error.what()));
  }
}

void name_axes(Annotations& annotations, const std::vector<std::string>& column_names) {
  for (Annotations::Panel& panel : annotations.panels) {
    for (Annotations::Axis* const axis : {&panel.x, &panel.y}) {
      if (axis->column && *axis->column < std::ssize(column_names) && !column_names[*axis->column].empty())
        axis->name = column_names[*axis->column];
    }
  }
}

void require_two_files(const std::string& path, const std::string& other) {
  if (!is_replaceable(path) || !is_replaceable(other)) return;
  const auto place = [](const std::string& name) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(name));
  };
  if (place(path) == place(other))
    throw InputError(fmt::format("-o: {} is named twice; give each output a file of its own", path));
}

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
  std::string size =
      array.rank() == 2 ? fmt::format("{}x{}", array.columns(), array.rows()) : std::to_string(array.size());
  if (formats::has_channels(array))
    size = fmt::format("{}x{}x{}", array.shape()[1], array.rows(), array.columns());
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

OutputFiles::OutputFiles(const Algorithm& algorithm, const std::vector<std::string>& arguments,
                         const InputRequest& input)
    : algorithm_(algorithm) {
  for (const std::string& argument : arguments) {
    File file = parse(argument);
    require_apart_from_inputs("-o", file.path, input);
    require_output_path(file.path);
    require_apart_from(file.path);
    // What went into a pipe cannot be taken back, so pipes come last.
    const auto place = is_replaceable(file.path) ? files_.begin() : files_.end();
    files_.insert(place, std::move(file));
  }
}

OutputFiles::File OutputFiles::parse(const std::string& argument) const {
  // A path may hold an equals sign too, after a slash or a dot.
  const std::size_t mark = argument.find_first_of("=/.");
  if (mark == std::string::npos || argument[mark] != '=') return {.path = argument};
  std::vector<std::string> names;
  names.reserve(algorithm_.outputs.size() + algorithm_.derived.size());
  for (const OutputField& field : algorithm_.outputs) names.push_back(field.name);
  for (const DerivedField& field : algorithm_.derived) names.push_back(field.name);
  try {
    const std::string path = argument.substr(mark + 1);
    const std::size_t place = position_of(argument.substr(0, mark), names);
    if (place < algorithm_.outputs.size()) return {.path = path, .field = &algorithm_.outputs[place]};
    return {.path = path, .derived = &algorithm_.derived[place - algorithm_.outputs.size()]};
  } catch (const InputError& error) {
    throw InputError(fmt::format("-o: the output {}", error.what()));
  }
}

void OutputFiles::require_apart_from(const std::string& path) const {
  for (const File& file : files_) require_two_files(path, file.path);
}

bool OutputFiles::use_standard_output() const {
  return std::ranges::any_of(files_, is_standard_output, &File::path);
}

void OutputFiles::write(const std::any& input, const std::any& output,
                        const std::vector<std::string>& column_names) const {
  std::list<formats::OutputStream> streams;
  for (const File& file : files_) {
    formats::OutputStream& stream = streams.emplace_back(file.path);
    if (std::optional<Picture> picture = picture_for(file, input, output)) {
      name_axes(picture->annotations, column_names);
      stream.write(has_ending(file.path, ".svg") ? report::picture_figure(*picture) : encode_png(*picture));
    } else {
      formats::write_array(stream, array_for(file, input, output));
    }
    stream.complete();
  }
  for (formats::OutputStream& stream : streams) stream.commit();
}

const OutputField& OutputFiles::field_of(const File& file) const {
  return file.field ? *file.field : algorithm_.outputs.front();
}

AnyArray OutputFiles::array_for(const File& file, const std::any& input, const std::any& output) const {
  if (file.derived) return file.derived->get(input, output);
  const OutputField& field = field_of(file);
  const std::optional<AnyArray> array = field.get(output);
  if (!array)
    throw InputError(fmt::format("-o: {} gives no '{}' with these options", algorithm_.name, field.name));
  return *array;
}

std::optional<Picture> OutputFiles::picture_for(const File& file, const std::any& input,
                                                const std::any& output) const {
  const bool is_figure = has_ending(file.path, ".svg");
  if (!is_figure && !has_ending(file.path, ".png")) return {};
  if (!file.field && !file.derived && algorithm_.picture) return algorithm_.picture(input, output);
  const bool y_upwards = file.derived == nullptr && field_of(file).y_upwards;
  if (!is_figure && !y_upwards) return {};

  const std::string& name = file.derived ? file.derived->name : field_of(file).name;
  const AnyArray array = array_for(file, input, output);
  if (array.rank() == 0 || array.size() == 0) {
    throw InputError(fmt::format("{}: {}'s '{}' is {}, which makes no figure", file.path, algorithm_.name,
                                 name, array.rank() == 0 ? "one number" : "empty"));
  }
  Picture picture = array.rank() == 1 ? report::plot_of_list(array) : colour_map(array);
  if (y_upwards) picture.flip_vertically();
  picture.annotations.title = fmt::format("{}: {}", algorithm_.name, name);
  return picture;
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

std::string outputs_as_json(const Algorithm& algorithm, const std::any& output, const std::any& input) {
  std::vector<std::string> members;
  for (const OutputField& field : algorithm.outputs) {
    if (const std::optional<AnyArray> array = field.get(output)) {
      members.push_back(fmt::format("\"{}\": {}", field.name, nested_list(*array, json_number)));
    }
  }
  for (const DerivedField& field : algorithm.derived) {
    if (input.has_value())
      members.push_back(
          fmt::format("\"{}\": {}", field.name, nested_list(field.get(input, output), json_number)));
  }
  return fmt::format("{{{}}}", fmt::join(members, ", "));
}

}  // namespace gpuduel::app
