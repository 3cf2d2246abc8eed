// A field's first values, from its file or its fill.
#include <algorithm>
#include <array>

#include <fmt/format.h>

#include <gpuduel/error.hpp>
#include <gpuduel/files.hpp>

#include "core/host_memory.hpp"
#include "duel/duel.hpp"
#include "formats/text/ascii.hpp"

namespace gpuduel::app::duel {
namespace {

bool is_a_picture(const std::string& path) {
  const std::string ending = std::filesystem::path(path).extension();
  return std::ranges::any_of(std::array{".png", ".jpg", ".jpeg", ".pgm"},
                             [&](const char* other) { return formats::equal_in_any_case(ending, other); });
}

Size size_of(const AnyArray& texels) {
  return size_from(fmt::format("{}x{}", texels.shape()[1], texels.rows()));
}

/// As OpenGL does, this fills up with 0, 0, 0, 1. A grey picture stays grey.
Array<float> in_format(const AnyArray& texels, Format format, const std::string& path,
                       const NoteHandler& on_note) {
  const Index given = texels.columns();
  if (given > format.channels) {
    throw InputError(
        fmt::format("{} has {} channels, and {} holds {}", path, given, name_of(format), format.channels));
  }
  const bool is_grey = given == 1 && is_a_picture(path);
  double greatest = 0;
  for (Index i = 0; i < texels.size(); ++i) greatest = std::max(greatest, to_double(texels.at(i)));
  const bool is_byte = format.precision == gl::Precision::byte;
  const bool holds_bytes = is_byte && texels.type() != ElementType::f32 && greatest > 1;
  if (holds_bytes) on_note(fmt::format("{}: its whole numbers are taken as bytes, with 255 for 1", path));
  if (is_byte && greatest > (holds_bytes ? 255 : 1))
    on_note(fmt::format("{}: rgba8 holds 0 to 1, so its larger values become 1", path));

  std::vector<float> values(texels.size() / given * format.channels);
  for (Index i = 0; i < std::ssize(values); ++i) {
    const Index channel = is_grey && i % format.channels < 3 ? 0 : i % format.channels;
    const double absent = channel == 3 ? 1 : 0;
    const double value = channel < given ? to_double(texels.at(i / format.channels * given + channel)) /
                                               (holds_bytes ? 255 : 1)
                                         : absent;
    values[i] = gl::rounded(static_cast<float>(value), format.precision);
  }
  return {{texels.rows(), texels.shape()[1], format.channels}, std::move(values)};
}

AnyArray read_texels(const std::string& path, const NoteHandler& on_note) {
  AnyArray texels = read_array(path, {.form = Form::channels, .on_note = on_note});
  if (texels.size() == 0) throw InputError(path + " holds no values");
  return texels;
}

/// One number fills every channel.
Array<float> filled(const Field& field, const std::vector<double>& fill) {
  const int channels = field.format.channels;
  if (fill.size() > 1 && std::ssize(fill) != channels)
    throw InputError(fmt::format("its fill has {} numbers, and {} holds {}", fill.size(),
                                 name_of(field.format), channels));
  require_host_memory(4.0 * static_cast<double>(field.size.texels() * channels), "a field of this size");
  std::vector<float> values(element_count(field.shape()));
  for (std::size_t i = 0; i < values.size() && !fill.empty(); ++i)
    values[i] = gl::rounded(static_cast<float>(fill[i % fill.size()]), field.format.precision);
  return {field.shape(), std::move(values)};
}

}  // namespace

Field load_field(const FieldDescription& description, Size size, const NoteHandler& on_note) try {
  Field field{.name = description.name,
              .size = description.size.value_or(size),
              .format = description.format.value_or(Format{}),
              .filter = description.filter,
              .wrap = description.wrap,
              .tolerance = description.tolerance};
  if (description.file.empty()) {
    field.start = filled(field, description.fill);
  } else {
    const AnyArray texels = read_texels(description.file, on_note);
    field.size = size_of(texels);
    if (description.size.value_or(field.size) != field.size)
      throw InputError(
          fmt::format("{} is {}, not {}", description.file, name_of(field.size), name_of(*description.size)));
    if (!description.format && texels.columns() < 3)
      field.format.channels = static_cast<int>(texels.columns());
    field.start = in_format(texels, field.format, description.file, on_note);
  }
  if (!description.truth.empty()) {
    const AnyArray texels = read_texels(description.truth, on_note);
    if (size_of(texels) != field.size)
      throw InputError(
          fmt::format("{} is {}, not {}", description.truth, name_of(size_of(texels)), name_of(field.size)));
    field.saved_truth = in_format(texels, field.format, description.truth, on_note);
  }
  return field;
} catch (const InputError& error) {
  throw InputError(fmt::format("the field {}: {}", description.name, error.what()));
}

}  // namespace gpuduel::app::duel
