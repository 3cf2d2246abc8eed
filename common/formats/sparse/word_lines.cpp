#include "formats/sparse/word_lines.hpp"

#include <optional>

#include <fmt/format.h>

#include "formats/text/cell.hpp"
#include "sparse/matrix.hpp"

namespace gpuduel::formats {
namespace {

/// MATLAB writes whole numbers as 1.0000000e+00.
std::optional<Index> whole_number(std::string_view word) {
  if (const std::optional<Index> plain = parse_count(word)) return plain;
  const Cell cell(word);
  Index value = 0;
  if (could_be_grouped(word) || cell.decimal_mark == ',' || !parse_number(cell, value)) return {};
  return value;
}

}  // namespace

bool WordLines::next(std::string_view comment_marks) {
  words_.clear();
  for (; words_.empty() && !cursor_.rest().empty(); cursor_.pass_line_end()) {
    number_ = cursor_.line;
    for (cursor_.skip_padding(); !cursor_.at_line_end(); cursor_.skip_padding()) {
      if (const std::string_view word = cursor_.take_bare_field(); !word.empty()) words_.push_back(word);
    }
    if (!words_.empty() && comment_marks.find(words_.front().front()) != std::string_view::npos)
      words_.clear();
  }
  return !words_.empty();
}

Index WordLines::count(std::size_t word, std::string_view things, const Source& source) const {
  const std::optional<Index> value = parse_count(words_[word]);
  if (!value || *value > sparse::largest_count) {
    source.fail(number_, fmt::format("{} is not a number of {} from 0 to {}", excerpt(words_[word]), things,
                                     sparse::largest_count));
  }
  return *value;
}

std::int32_t WordLines::position(std::size_t word, std::string_view thing, Index count,
                                 const Source& source) const {
  const std::optional<Index> value = whole_number(words_[word]);
  if (!value || *value < 1 || *value > count) {
    source.fail(number_, fmt::format("{} is not a {} from 1 to {}{}", excerpt(words_[word]), thing, count,
                                     value == 0 ? "; this format counts from 1" : ""));
  }
  return static_cast<std::int32_t>(*value - 1);
}

}  // namespace gpuduel::formats
