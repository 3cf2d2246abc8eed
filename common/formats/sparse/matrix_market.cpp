// NIST's Matrix Market format (Boisvert, Pozo and Remington, 1996): a banner, the size, and the entries.
#include "formats/sparse/matrix_market.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/count_and_noun.hpp"
#include "formats/sparse/word_lines.hpp"
#include "formats/text/cell.hpp"

namespace gpuduel::formats {
namespace {

class MarketReader {
 public:
  using Entry = SparseMatrix::Entry;

  MarketReader(std::string_view text, const Source& source) : lines_(text), source_(source) {
    read_banner();
    read_size();
    // The size line may claim more than the text could hold.
    entries_.reserve(std::min(claimed_, std::ssize(text) / 2) * (symmetry_ == "general" ? 1 : 2));
    while (lines_.next("%")) {
      if (is_array()) {
        for (std::size_t word = 0; word < lines_.words().size(); ++word) read_array_value(word);
      } else {
        read_coordinate_entry();
      }
    }
    if (found_ < claimed_) {
      source_.fail(size_line_,
                   fmt::format("this size needs {}, but the file ends after {}", claimed_text(), found_));
    }
    if (has_lower_ && has_upper_) {
      source_.note(
          fmt::format("is {}, yet has entries on both sides of the diagonal; each is mirrored, and "
                      "those that meet are added",
                      symmetry_));
    }
  }

  LoadedMatrix sparse() && {
    if (is_array()) std::erase_if(entries_, [](const Entry& entry) { return entry.value == 0; });
    if (overflow_line_ != 0)
      source_.note(overflow_line_, "a value is too large for f32, and becomes infinite");
    return {SparseMatrix::from_entries(rows_, columns_, entries_),
            fmt::format("Matrix Market, {} {}", field_, symmetry_)};
  }

  AnyArray dense() const {
    const Shape shape{rows_, columns_};
    const Index count = source_.claimed_count(shape);
    source_.require_memory(20 * static_cast<double>(count), "writing out its zeros");
    std::vector<double> values(count);
    for (const Entry& entry : entries_) {
      double& sum = values[entry.row * columns_ + entry.column];
      sum = sum == 0 ? entry.value : sum + entry.value;  // Adding would lose the sign of -0.
    }
    const auto is_whole = [](double value) { return value == std::trunc(value) && std::abs(value) < 0x1p63; };
    if (field_ == "real" || field_ == "double" || !std::ranges::all_of(values, is_whole))
      return {shape, std::move(values)};
    return {shape, std::vector<std::int64_t>(values.begin(), values.end())};
  }

 private:
  bool is_array() const { return format_ == "array"; }
  bool is_skew() const { return symmetry_ == "skew-symmetric"; }
  std::string claimed_text() const { return count_and_noun(claimed_, "entry", "entries"); }
  [[noreturn]] void fail(std::string_view problem) const { source_.fail(lines_.number(), problem); }

  std::string_view one_of(std::size_t word, std::initializer_list<std::string_view> known) const {
    for (const std::string_view name : known) {
      if (equal_in_any_case(lines_.words()[word], name)) return name;
    }
    fail(fmt::format("the banner has {} where it needs {}", excerpt(lines_.words()[word]),
                     fmt::join(known.begin(), known.end(), " or ")));
  }

  void read_banner() {
    lines_.next();
    if (lines_.words().size() != 5)
      fail("the banner needs five words, as in \"%%MatrixMarket matrix coordinate real general\"");
    if (equal_in_any_case(lines_.words()[3], "complex"))
      fail("the matrix is complex, and only real ones are read");
    one_of(1, {"matrix"});
    format_ = one_of(2, {"coordinate", "array"});
    field_ = one_of(3, {"real", "double", "integer", "unsigned-integer", "pattern"});
    symmetry_ = one_of(4, {"general", "symmetric", "skew-symmetric", "hermitian"});
    if (is_array() && field_ == "pattern") fail("an array lists values, so it cannot be a pattern");
  }

  void read_size() {
    if (!lines_.next("%")) fail("the file ends before the size of the matrix");
    size_line_ = lines_.number();
    if (lines_.words().size() != (is_array() ? 2U : 3U)) {
      fail(fmt::format("{} is not the size: the numbers of rows{}", lines_.quoted(),
                       is_array() ? " and columns" : ", columns and entries"));
    }
    rows_ = lines_.count(0, "rows", source_);
    columns_ = lines_.count(1, "columns", source_);
    if (symmetry_ != "general" && rows_ != columns_)
      fail(fmt::format("a {} matrix is square, but this has {} and {}", symmetry_,
                       count_and_noun(rows_, "row"), count_and_noun(columns_, "column")));
    if (!is_array()) {
      claimed_ = lines_.count(2, "entries", source_);
    } else {
      claimed_ = symmetry_ == "general" ? rows_ * columns_ : rows_ * (rows_ + (is_skew() ? -1 : 1)) / 2;
      next_.row = first_stored_row(0);
    }
  }

  /// An array goes column by column, and leaves out what mirroring gives.
  std::int32_t first_stored_row(std::int32_t column) const {
    if (symmetry_ == "general") return 0;
    return is_skew() ? column + 1 : column;
  }

  void read_array_value(std::size_t word) {
    add({next_.row, next_.column, value_of(word)});
    if (++next_.row == rows_) next_.row = first_stored_row(++next_.column);
  }

  void read_coordinate_entry() {
    const bool has_value = field_ != "pattern";
    if (lines_.words().size() != (has_value ? 3U : 2U)) {
      fail(fmt::format("{} is not {}", lines_.quoted(),
                       has_value ? "a row, a column and a value" : "a row and a column, as a pattern has"));
    }
    add({lines_.position(0, "row", rows_, source_), lines_.position(1, "column", columns_, source_),
         has_value ? value_of(2) : 1});
  }

  double value_of(std::size_t word) {
    const Cell cell(lines_.words()[word]);
    double value = 0;
    if (!cell.is_number() || cell.decimal_mark == ',' || !parse_number(cell, value))
      fail(excerpt(lines_.words()[word]) + " is not a number that f64 can hold, written with a point");
    if (overflow_line_ == 0 && std::isfinite(value) && std::isinf(static_cast<float>(value)))
      overflow_line_ = lines_.number();
    return value;
  }

  void add(const Entry& entry) {
    if (++found_ > claimed_)
      fail(fmt::format("this is one more than the {} that line {} gives", claimed_text(), size_line_));
    entries_.push_back(entry);
    if (symmetry_ == "general" || entry.row == entry.column) return;
    (entry.row > entry.column ? has_lower_ : has_upper_) = true;
    entries_.push_back({entry.column, entry.row, is_skew() ? -entry.value : entry.value});
  }

  WordLines lines_;
  const Source& source_;
  std::string_view format_;
  std::string_view field_;
  std::string_view symmetry_;
  Index size_line_ = 0;
  Index rows_ = 0;
  Index columns_ = 0;
  Index claimed_ = 0;
  Index found_ = 0;
  /// The place of an array's next value.
  Entry next_;
  std::vector<Entry> entries_;
  bool has_lower_ = false;
  bool has_upper_ = false;
  Index overflow_line_ = 0;
};

}  // namespace

bool is_matrix_market(std::string_view text, const Source& source) {
  // Some collections write one percent sign.
  for (const std::string_view banner : {"%%MatrixMarket", "%MatrixMarket"}) {
    if (equal_in_any_case(trimmed(text).substr(0, banner.size()), banner)) return true;
  }
  if (source.name().ends_with(".mtx") || source.name().ends_with(".mtx.gz"))
    source.fail(1,
                "a Matrix Market file starts with a banner, such as \"%%MatrixMarket matrix coordinate real "
                "general\"");
  return false;
}

LoadedMatrix read_matrix_market(std::string_view text, const Source& source) {
  return MarketReader(text, source).sparse();
}

AnyArray read_dense_matrix_market(std::string_view text, const Source& source) {
  return MarketReader(text, source).dense();
}

}  // namespace gpuduel::formats
