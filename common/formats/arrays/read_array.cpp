#include <algorithm>
#include <new>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/reference.hpp>

#include "core/host_memory.hpp"
#include "formats/arrays/conversion.hpp"
#include "formats/arrays/decode.hpp"
#include "formats/arrays/loaded_array.hpp"
#include "formats/arrays/npy.hpp"
#include "formats/arrays/npz.hpp"
#include "formats/gzip.hpp"
#include "formats/images/images.hpp"
#include "formats/meshes/meshes.hpp"
#include "formats/sparse/dimacs.hpp"
#include "formats/sparse/matrix_market.hpp"
#include "formats/sparse/word_lines.hpp"
#include "formats/text/ascii.hpp"
#include "formats/text/columns.hpp"
#include "formats/text/encoding.hpp"
#include "formats/text/table.hpp"
#include "formats/text/tsplib.hpp"
#include "formats/zip_archive.hpp"

namespace gpuduel {
namespace formats {
namespace {

AnyArray in_wanted_form(const AnyArray& array, const Source& source) {
  const Form form = source.options().form;
  if (form == Form::list) return array.reshaped({array.size()});
  if (form == Form::table && array.rows() > 0 && array.size() == 0) source.fail("its rows have no columns");
  if (form == Form::channels) {
    if (array.rank() > 3 || (array.rank() == 3 && (array.columns() < 1 || array.columns() > 4))) {
      source.fail(fmt::format("its shape is ({}), but rows, columns and 1 to 4 channels are needed",
                              fmt::join(array.shape(), ", ")));
    }
    if (array.rank() == 3) return array;
    return array.reshaped(array.rank() == 2 ? Shape{array.rows(), array.columns(), 1}
                                            : Shape{1, array.size(), 1});
  }
  if (form == Form::natural || array.rank() == 2) return array;
  if (array.rank() > 2) {
    source.fail(fmt::format("its size is {}, but two dimensions are needed", fmt::join(array.shape(), "x")));
  }
  return array.reshaped(form == Form::grid ? Shape{1, array.size()} : Shape{array.size(), 1});
}

/// OFF's line of counts would pass for a point.
void refuse_other_meshes(std::string_view text, const Source& source) {
  WordLines lines(text.substr(0, 4096));
  if (!lines.next("#")) return;
  const std::vector<std::string_view> first = lines.words();
  if (!lines.next("#")) return;
  const std::vector<std::string_view>& second = lines.words();
  const auto is_count = [](std::string_view word) { return parse_count(word).has_value(); };
  const bool is_off = first.size() == 1 && (first[0] == "OFF" || first[0] == "COFF" || first[0] == "NOFF") &&
                      second.size() == 3 && std::ranges::all_of(second, is_count);
  if (is_off || (first[0] == "solid" && second[0] == "facet"))
    source.fail(fmt::format("is an {} mesh; save it as OBJ or PLY", is_off ? "OFF" : "STL"));
}

/// The formats whose columns have names.
LoadedArray read_rows(std::string_view bytes, const Source& source) {
  if (is_ply(bytes)) return read_ply(bytes, source);
  if (is_dimacs(bytes)) source.fail("is a DIMACS file, which only the algorithms for graphs read");
  refuse_other_meshes(bytes, source);
  if (is_obj(bytes, source)) return read_obj(bytes, source);
  return is_tsplib(bytes) ? read_tsplib(bytes, source) : read_table(survey(bytes, source), source);
}

}  // namespace

AnyArray as_wanted(const AnyArray& stored, const Source& source) {
  return in_wanted_form(convert(stored, source), source);
}

LoadedArray decode(std::string bytes, const Source& source) {
  if (bytes.starts_with(gzip_magic)) bytes = gunzip(bytes, source);
  if (bytes.empty()) source.fail("the file is empty");
  AnyArray stored;
  if (bytes.starts_with(zip_magic)) {
    stored = decode_npz(bytes, source);
  } else if (bytes.starts_with(npy_magic)) {
    stored = select_columns(decode_npy(bytes, source), source);
  } else if (bytes.starts_with(png_magic)) {
    stored = select_columns(decode_png(bytes, source), source);
  } else if (bytes.starts_with(jpeg_magic)) {
    stored = select_columns(decode_jpeg(bytes, source), source);
  } else {
    // This may uncover a PGM or a PLY in text.
    if (!is_netpbm(bytes) && !is_ply(bytes)) bytes = to_utf8(std::move(bytes), source);
    if (is_netpbm(bytes)) {
      stored = select_columns(decode_pgm(bytes, source), source);
    } else if (is_matrix_market(bytes, source)) {
      stored = select_columns(read_dense_matrix_market(bytes, source), source);
    } else {
      LoadedArray table = read_rows(bytes, source);
      if (source.options().form == Form::channels) table.array = in_wanted_form(table.array, source);
      return table;
    }
  }
  std::string().swap(bytes);  // Frees the file before a conversion makes another copy.
  return {.array = as_wanted(stored, source), .shape_as_read = stored.shape()};
}

}  // namespace formats

LoadedArray load_array(const std::string& path, const ReadOptions& options) {
  const FloatMode plain_ieee(Subnormals::keep);
  const formats::Source source(path, options);
  try {
    return formats::decode(formats::read_bytes(path, source), source);
  } catch (const std::bad_alloc& error) {
    source.fail(explain(error));
  }
}

AnyArray read_array(const std::string& path, const ReadOptions& options) {
  return load_array(path, options).array;
}

}  // namespace gpuduel
