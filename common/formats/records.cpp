#include "formats/records.hpp"

#include <algorithm>

#include "formats/ascii.hpp"

namespace gpuduel::formats {
namespace {

/// A spreadsheet's error values, such as #N/A and #DIV/0!, start with the same sign.
bool starts_comment(std::string_view rest) {
  if (!rest.starts_with('#')) return false;
  constexpr std::string_view errors[] = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"};
  return std::ranges::none_of(errors, [&](std::string_view error) { return rest.starts_with(error); });
}

}  // namespace

bool RecordReader::next(Record& record) {
  if (at_ == end_) return false;
  const char* const start = at_;
  record.line = line_;
  record.fields.clear();
  record.unclosed_quote = false;
  skip_padding();
  record.comment = starts_comment({at_, end_});
  if (record.comment) {
    while (!at_line_end()) ++at_;
  } else {
    read_fields(record);
  }
  record.text = {start, at_};

  // Python's csv module writes CR CR LF on Windows, which is still one line.
  const std::string_view rest(at_, end_);
  if (rest.starts_with("\r\n")) at_ += 1;
  if (rest.starts_with("\r\r\n")) at_ += 2;
  if (at_ != end_) ++at_;
  ++line_;
  return true;
}

inline void RecordReader::skip_padding() {
  while (at_ != end_ && (*at_ == ' ' || (*at_ == '\t' && delimiter_ != '\t'))) ++at_;
}

inline void RecordReader::read_fields(Record& record) {
  while (delimiter_ != spaces || !at_line_end()) {
    if (at_ == end_ || *at_ != '"' || !read_quoted_field(record)) {
      const char* stop = at_;
      while (stop != end_ && !ends_field(*stop)) ++stop;
      const std::string_view field = trimmed({at_, stop});
      record.fields.emplace_back(field.data(), field.size());
      at_ = stop;
    }
    if (at_line_end()) return;
    ++at_;
    skip_padding();
  }
}

/// False, having read nothing, when the quotes do not enclose the whole field.
bool RecordReader::read_quoted_field(Record& record) {
  const char* const open = at_;
  const char* close = std::find(open + 1, end_, '"');
  while (end_ - close >= 2 && close[1] == '"') close = std::find(close + 2, end_, '"');
  const std::string_view inside(open + 1, close);
  const Index breaks = std::ranges::count(inside, '\n');

  if (close != end_) {
    at_ = close + 1;
    if (delimiter_ != spaces) skip_padding();
    if (at_ == end_ || ends_field(*at_)) {
      record.fields.push_back(trimmed(inside));
      line_ += breaks;
      return true;
    }
  }
  record.unclosed_quote |= close == end_ || breaks > 0;
  at_ = open;
  return false;
}

}  // namespace gpuduel::formats
