#include <array>
#include <charconv>
#include <filesystem>

#include <fmt/format.h>

#include <gpuduel/error.hpp>
#include <gpuduel/files.hpp>
#include <gpuduel/picture.hpp>

#include "formats/arrays/npy.hpp"
#include "formats/images/png_writer.hpp"
#include "formats/output_file.hpp"
#include "formats/output_stream.hpp"
#include "formats/text/ascii.hpp"

namespace gpuduel {
namespace {

enum class Format { npy, csv, png };

Format format_of(const std::string& path) {
  const std::string ending = std::filesystem::path(path).extension();
  if (formats::equal_in_any_case(ending, ".npy")) return Format::npy;
  if (formats::equal_in_any_case(ending, ".csv")) return Format::csv;
  if (formats::equal_in_any_case(ending, ".png")) return Format::png;
  std::error_code ignored;
  if (path == "/dev/stdout" || std::filesystem::is_other(path, ignored)) return Format::csv;
  throw InputError(path + ": an array's file must end in .npy, .csv or .png");
}

template <Element T>
void write_csv(const Array<T>& array, formats::OutputStream& stream) {
  constexpr std::size_t chunk = 1 << 16;
  std::string text = array.size() == 0 ? "value\n" : "";  // A file of no bytes would not read back.
  for (Index i = 0; i < array.size(); ++i) {
    std::array<char, 32> digits{};
    text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), array[i]).ptr);
    text += (i + 1) % array.columns() == 0 ? '\n' : ',';
    if (text.size() < chunk) continue;
    stream.write(text);
    text.clear();
  }
  stream.write(text);
}

Picture picture_for(const std::string& path, const AnyArray& array) {
  try {
    return colour_map(array);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}; save it as .npy", path, error.what()));
  }
}

}  // namespace

void require_array_path(const std::string& path) {
  format_of(path);
  require_writable(path);
}

void formats::write_array(OutputStream& stream, const AnyArray& array) {
  const std::string& path = stream.path();
  const Format format = format_of(path);
  if (format == Format::png) {
    stream.write(encode_png(picture_for(path, array)));
  } else if (format == Format::npy) {
    stream.write(npy_header(array));
    stream.write({reinterpret_cast<const char*>(array.bytes().data()), array.bytes().size()});
  } else if (array.rank() > 2) {
    throw InputError(
        fmt::format("{}: a table cannot have {} dimensions; save it as .npy", path, array.rank()));
  } else {
    with_element_type(array.type(), [&]<class T>(T) { write_csv(array.as<T>(), stream); });
  }
}

void write_array(const std::string& path, const AnyArray& array) {
  formats::OutputStream stream(path);
  formats::write_array(stream, array);
  stream.commit();
}

}  // namespace gpuduel
