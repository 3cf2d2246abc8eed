#include "report/listing.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "formats/ascii.hpp"

namespace gpuduel::app::report {
namespace {

constexpr auto nowhere = std::string_view::npos;

// Each list has a space at both ends, for is_in.
constexpr std::string_view keywords =
    " alignas asm auto break case class const constexpr continue default discard do else enum explicit "
    "extern "
    "false final flat for if in inline inout layout namespace nullptr operator out override precise private "
    "protected public reinterpret_cast return sizeof static static_assert static_cast struct switch template "
    "this true typename uniform using virtual volatile while ";
constexpr std::string_view types =
    " bool bvec char double dvec float int isampler ivec long mat sampler short uint unsigned usampler uvec "
    "vec void ";
/// What each model gives to its code, where the two differ most.
constexpr std::string_view model_words =
    " EmitVertex EndPrimitive blockDim blockIdx gridDim texelFetch texture textureSize threadIdx warpSize ";

bool is_in(std::string_view list, std::string_view word) {
  return !word.empty() && list.find(fmt::format(" {} ", word)) != nowhere;
}

bool is_word_letter(char letter) {
  const char lower = formats::to_lower(letter);
  return (lower >= 'a' && lower <= 'z') || formats::is_digit(letter) || letter == '_';
}

/// A class of report.css, or none.
std::string_view class_of(std::string_view word) {
  if (formats::is_digit(word.front())) return "number";
  if (word.starts_with('#') || is_in(keywords, word)) return "keyword";
  if (word.starts_with("gl_") || word.starts_with("__") || word.starts_with("atomic") ||
      is_in(model_words, word))
    return "model";
  return is_in(types, word.substr(0, word.find_first_of("1234"))) ? "type" : "";
}

/// Takes a file line by line, since a comment may span several.
class Highlighter {
 public:
  Markup highlight(std::string_view line) {
    Markup html;
    while (!line.empty()) {
      const auto [length, kind] = next_token(line);
      const std::string_view text = line.substr(0, length);
      html += kind.empty() ? Markup(text) : markup(R"(<span class="{}">{}</span>)", kind, text);
      line.remove_prefix(text.size());
    }
    return html;
  }

 private:
  struct Token {
    std::size_t length;
    std::string_view kind;
  };

  Token next_token(std::string_view rest) {
    if (is_in_comment_ || rest.starts_with("/*")) {
      const std::size_t end = rest.find("*/", is_in_comment_ ? 0 : 2);
      is_in_comment_ = end == nowhere;
      return {is_in_comment_ ? rest.size() : end + 2, "comment"};
    }
    if (rest.starts_with("//")) return {rest.size(), "comment"};

    std::size_t length = 1;
    if (rest.front() == '"') {
      while (length < rest.size() && rest[length] != '"') length += rest[length] == '\\' ? 2 : 1;
      return {length + 1, "string"};
    }
    if (is_word_letter(rest.front()) || rest.front() == '#') {
      const bool is_number = formats::is_digit(rest.front());
      while (length < rest.size() && (is_word_letter(rest[length]) || (is_number && rest[length] == '.')))
        ++length;
      return {length, class_of(rest.substr(0, length))};
    }
    while (length < rest.size() && (rest[length] & 0xC0) == 0x80) ++length;  // A whole UTF-8 character.
    return {length, ""};
  }

  bool is_in_comment_ = false;
};

using Lines = std::span<const std::string_view>;

/// It relies on the usual layout: a function starts and ends in the first column.
Lines kernels_among(Lines lines) {
  const auto is_kernel = [](std::string_view line) { return line.starts_with("__global__"); };
  const auto last_kernel = std::find_if(lines.rbegin(), lines.rend(), is_kernel);
  if (last_kernel == lines.rend()) return lines;
  const auto brace =
      std::find_if(last_kernel.base(), lines.end(), [](auto line) { return line.starts_with('}'); });
  auto first = std::ranges::find_if(
      lines, [&](std::string_view line) { return is_kernel(line) || line.find("__device__") != nowhere; });
  // Back to the start of its type, its template line and its comment.
  while (first != lines.begin() && (first->starts_with(' ') || first->empty() || !first[-1].empty())) --first;
  return {first, brace == lines.end() ? brace : brace + 1};
}

}  // namespace

Markup listing_of(std::string_view source, Extent extent) {
  std::vector<std::string_view> all;
  while (!source.empty()) all.push_back(formats::take_until(source, '\n'));
  const Lines lines = extent == Extent::kernels ? kernels_among(all) : Lines(all);

  Highlighter highlighter;
  Markup html;
  for (const std::string_view line : lines) html += markup("<code>{}</code>\n", highlighter.highlight(line));
  return markup(R"(<pre tabindex="0" style="counter-reset: line {}">{}</pre>)",
                std::to_string(lines.data() - all.data()), html);
}

}  // namespace gpuduel::app::report
