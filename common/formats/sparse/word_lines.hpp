#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/source.hpp"
#include "formats/text/cursor.hpp"

namespace gpuduel::formats {

/// Text as lines of words. Unlike in a table, quotes mean nothing, since comments may hold any.
class WordLines {
 public:
  explicit WordLines(std::string_view text) : cursor_(text, spaces, 1) {}

  /// Moves to the next line that is not blank and does not start with one of `comment_marks`.
  bool next(std::string_view comment_marks = "");

  Index number() const { return number_; }
  const std::vector<std::string_view>& words() const { return words_; }

  /// The line, for a message.
  std::string quoted() const { return excerpt({words_.front().begin(), words_.back().end()}); }

  /// A word that is how many `things` there are. Fails unless a sparse matrix can have so many.
  Index count(std::size_t word, std::string_view things, const Source& source) const;

  /// A word that numbers a `thing` from 1 to `count`, as a position from 0. Fails otherwise.
  std::int32_t position(std::size_t word, std::string_view thing, Index count, const Source& source) const;

 private:
  Cursor cursor_;
  Index number_ = 0;
  std::vector<std::string_view> words_;
};

}  // namespace gpuduel::formats
