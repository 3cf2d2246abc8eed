// File names, column names and device strings come from anywhere. These keep them text in every format.
#pragma once

#include <string>
#include <string_view>

#include <fmt/format.h>

namespace gpuduel::app {

/// For a heading, a table's cell, or the middle of a line.
std::string markdown_text(std::string_view text);

/// Quoted, and with an apostrophe before what a spreadsheet would take for a formula.
std::string csv_text(std::string_view text);

/// A piece of HTML or SVG. Text is escaped as it becomes one, so escaping cannot be forgotten.
class Markup {
 public:
  Markup() = default;
  explicit Markup(std::string_view text);
  /// A count, or a coordinate to a tenth of a pixel.
  explicit Markup(double number);
  /// Only for the program's own text.
  static Markup verbatim(std::string code);

  const std::string& code() const { return code_; }
  bool empty() const { return code_.empty(); }

  Markup& operator+=(const Markup& more) {
    code_ += more.code_;
    return *this;
  }

 private:
  std::string code_;
};

template <class Value>
using CodeOf = const std::string&;

/// Like fmt::format, with every value made Markup first.
template <class... Values>
Markup markup(fmt::format_string<CodeOf<Values>...> pattern, const Values&... values) {
  return Markup::verbatim(fmt::format(pattern, Markup(values).code()...));
}

}  // namespace gpuduel::app
