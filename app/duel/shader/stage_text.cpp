#include "duel/shader/stage_text.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include <gpuduel/error.hpp>

#include "formats/text/ascii.hpp"
#include "formats/text/encoding.hpp"

namespace gpuduel::app::duel {
namespace {

/// The file of `#include "file"`. Empty for any other line.
std::string quoted_include(std::string_view line) {
  const std::vector<gl::Token> tokens = gl::tokens_of(line);
  if (gl::directive_of(tokens) != "include" || tokens.size() < 3 || tokens[2] != "\"") return {};
  line.remove_prefix(tokens[2].column + 1);
  return std::string(formats::take_until(line, '"'));
}

/// The token `offset` places from `at`, or an empty one.
gl::Token neighbour(const std::vector<gl::Token>& code, std::size_t at, int offset) {
  return at + offset < code.size() ? code[at + offset] : gl::Token{};
}

/// A name after a type, or after `define`, is being declared. After these words it is only used.
bool leads_to_use(const gl::Token& word) {
  constexpr std::array words{"return", "else", "case", "if", "elif", "ifdef", "ifndef", "defined", "endif"};
  return !word.is_name() || std::ranges::count(words, word.text) > 0;
}

}  // namespace

StageText::StageText(const std::filesystem::path& path, std::map<std::string, std::string>& sources)
    : path_(path.string()) {
  std::vector<std::filesystem::path> included;
  append(path, sources, included);
}

void StageText::append(const std::filesystem::path& path, std::map<std::string, std::string>& sources,
                       std::vector<std::filesystem::path>& included) {
  const ReadOptions options;
  const formats::Source source(path.string(), options);
  const std::string text = formats::to_utf8(formats::read_bytes(path.string(), source), source);
  sources[path.string()] = text;
  included.push_back(std::filesystem::weakly_canonical(path));

  std::vector<std::string> lines = gl::lines_without_comments(text);
  while (lines.size() > 1 && formats::trimmed(lines.back()).empty()) lines.pop_back();
  int number = 0;
  for (std::string& line : lines) {
    ++number;
    const std::string name = quoted_include(line);
    const std::filesystem::path file = (path.parent_path() / name).lexically_normal();
    if (name.empty()) {
      lines_.push_back({path.string(), number, std::move(line)});
    } else if (!std::filesystem::is_regular_file(file)) {
      // It is no fault in a branch that is not taken.
      lines_.push_back({path.string(), number, "#error there is no file " + file.string()});
    } else if (std::ranges::count(included, std::filesystem::weakly_canonical(file)) == 0) {
      append(file, sources, included);
    }
  }
}

std::vector<gl::Token> StageText::all_tokens() const {
  std::vector<gl::Token> all;
  for (std::size_t index = 0; index < size(); ++index) {
    for (gl::Token& token : tokens(index)) all.push_back(std::move(token));
  }
  return all;
}

void StageText::append_to_end(std::string text) {
  lines_.push_back({lines_.back().file, lines_.back().number, std::move(text)});
}

void StageText::replace(const gl::Token& token, std::string text) {
  if (text.size() < token.length) text.resize(token.length, ' ');
  lines_.at(token.line).text.replace(token.column, token.length, text);
}

std::string StageText::place(std::size_t index) const {
  return fmt::format("{}:{}", lines_.at(index).file, lines_.at(index).number);
}

void StageText::fail(std::size_t index, std::string_view problem) const {
  throw InputError(fmt::format("{}: {}", place(index), problem));
}

std::string StageText::marked_text() const {
  std::string text;
  for (const Line& line : lines_)
    text += fmt::format("\n#line {} \"{}\"\n{}", line.number, line.file, line.text);
  return text;
}

bool mentions(const std::vector<gl::Token>& code, std::string_view name) {
  return std::ranges::count(code, name, &gl::Token::text) > 0;
}

bool declares(const std::vector<gl::Token>& code, std::string_view name) {
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (code[at] != name || neighbour(code, at, -1) == ".") continue;
    const gl::Token before = neighbour(code, at, -1);
    const gl::Token after = neighbour(code, at, 1);
    const bool is_type = after.is_name() && before != "define" && before != "struct";
    const bool is_macro_body = neighbour(code, at, -2) == "define";
    if (after == "=" || (!leads_to_use(before) && !is_type && !is_macro_body)) return true;
  }
  return false;
}

bool declares_function(const std::vector<gl::Token>& code, std::string_view name) {
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (code[at] == name && neighbour(code, at, 1) == "(" && !leads_to_use(neighbour(code, at, -1)) &&
        neighbour(code, at, -2) != "define") {
      return true;
    }
  }
  return false;
}

bool uses_undeclared(const std::vector<gl::Token>& code, std::string_view name) {
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (code[at] == name && neighbour(code, at, -1) != "." && neighbour(code, at, 1) != "(")
      return !declares(code, name);
  }
  return false;
}

}  // namespace gpuduel::app::duel
