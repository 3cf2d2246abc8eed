#include "formats/arrays/npz.hpp"

#include <algorithm>
#include <variant>

#include <fmt/format.h>

#include "formats/arrays/npy.hpp"
#include "formats/column_choice_error.hpp"
#include "formats/text/ascii.hpp"
#include "formats/text/columns.hpp"
#include "formats/zip_archive.hpp"

namespace gpuduel::formats {
namespace {

Columns arrays_in(ZipArchive& archive, const Source& source) {
  constexpr std::string_view ending = ".npy";
  std::vector<std::string> names;
  for (const ZipEntry& entry : archive.entries()) {
    if (!entry.name.ends_with(ending))
      source.fail(
          "is a zip archive, as .xlsx files are, but not NumPy's .npz; unpack it, or save it as .csv");
    names.push_back(entry.name.substr(0, entry.name.size() - ending.size()));
  }
  return {.count = std::ssize(names), .names = names};
}

AnyArray unpack_array(ZipArchive& archive, const Columns& arrays, Index place, const Source& source) {
  const std::string bytes = archive.unpack(place);
  if (!bytes.starts_with(npy_magic)) source.fail(arrays.label(place) + " is not an .npy array");
  return decode_npy(bytes, source);
}

/// Lists of different types become doubles.
AnyArray side_by_side(const std::vector<AnyArray>& lists) {
  const bool is_one_type =
      std::ranges::count(lists, lists.front().type(), &AnyArray::type) == std::ssize(lists);
  const Shape shape{lists.front().size(), std::ssize(lists)};
  return with_element_type(is_one_type ? lists.front().type() : ElementType::f64, [&]<class T>(T) {
    std::vector<T> values;
    values.reserve(element_count(shape));
    for (Index row = 0; row < shape.front(); ++row) {
      for (const AnyArray& list : lists)
        values.push_back(std::visit([](auto value) { return static_cast<T>(value); }, list.at(row)));
    }
    return AnyArray(shape, std::move(values));
  });
}

}  // namespace

AnyArray decode_npz(std::string_view bytes, const Source& source) {
  ZipArchive archive(bytes, source);
  const Columns arrays = arrays_in(archive, source);
  const std::vector<std::string>& wanted = source.options().columns;
  if (arrays.count == 1 && std::ranges::all_of(wanted, [](const std::string& word) {
        return parse_count(trimmed(word)).has_value();
      })) {
    return select_columns(unpack_array(archive, arrays, 0, source), source);
  }
  const auto has = [&](const char* name) { return std::ranges::count(arrays.names, name) > 0; };
  if (wanted.empty() && has("format") && has("shape") && has("data"))
    source.fail("is a sparse matrix of SciPy's; save it as Matrix Market, with scipy.io.mmwrite");
  if (wanted.empty())
    throw ColumnChoiceError(source,
                            fmt::format("holds the arrays {}; choose with --columns", arrays.all_labels()));

  const std::vector<Index> chosen = arrays.named_by_caller(source);
  arrays.require_one_for_list(chosen, source);
  if (chosen.size() == 1) return unpack_array(archive, arrays, chosen.front(), source);
  std::vector<AnyArray> lists;
  for (const Index place : chosen) {
    lists.push_back(unpack_array(archive, arrays, place, source));
    if (lists.back().shape() != Shape{lists.front().size()})
      source.fail(arrays.labels(chosen) + " are not lists of one length, so they make no table");
  }
  return side_by_side(lists);
}

}  // namespace gpuduel::formats
