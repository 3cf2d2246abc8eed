#include "report/listing.hpp"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "formats/text/ascii.hpp"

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
    const auto may_start_token = [](char letter) {
      return is_word_letter(letter) || letter == '"' || letter == '/' || letter == '#';
    };
    while (length < rest.size() && !may_start_token(rest[length])) ++length;
    return {length, ""};
  }

  bool is_in_comment_ = false;
};

using Lines = std::span<const std::string_view>;

/// "Textbook" from "// Textbook: a thread for each cell". Empty for any other line.
std::string_view heading_in(std::string_view line) {
  const std::size_t colon = line.find(": ");
  return line.starts_with("// ") && colon != nowhere && line.find(' ', 3) > colon ? line.substr(3, colon - 3)
                                                                                  : "";
}

/// It relies on the usual layout: a function starts and ends in the first column.
Lines kernels_among(Lines lines, std::string_view variant_name) {
  auto first = std::ranges::find_if(lines, [&](std::string_view line) {
    return !variant_name.empty() && formats::equal_in_any_case(heading_in(line), variant_name);
  });
  auto end = lines.end();
  if (first != end) {
    end = std::find_if(first + 1, end, [](std::string_view line) { return !heading_in(line).empty(); });
  } else {
    first = std::ranges::find_if(lines, [](std::string_view line) {
      return line.starts_with("__global__") || line.find("__device__") != nowhere;
    });
    if (first == end) return lines;
    // Back to the start of its type, its template line and its comment.
    while (first != lines.begin() && (first->starts_with(' ') || first->empty() || !first[-1].empty()))
      --first;
  }
  auto last = end;
  bool is_in_kernel = false;
  for (auto line = first; line != end; ++line) {
    is_in_kernel = is_in_kernel || line->starts_with("__global__");
    if (line->starts_with('}') && std::exchange(is_in_kernel, false)) last = line + 1;
  }
  return {first, last};
}

std::vector<std::string_view> lines_of(std::string_view source) {
  std::vector<std::string_view> lines;
  while (!source.empty()) lines.push_back(formats::take_until(source, '\n'));
  return lines;
}

Markup listing_of(Lines lines, std::ptrdiff_t lines_before) {
  Highlighter highlighter;
  Markup html;
  for (const std::string_view line : lines) html += markup("<code>{}</code>\n", highlighter.highlight(line));
  return markup(R"(<pre tabindex="0" style="counter-reset: line {}">{}</pre>)", std::to_string(lines_before),
                html);
}

}  // namespace

Markup whole_listing(std::string_view source) { return listing_of(lines_of(source), 0); }

Markup kernel_listing(std::string_view source, std::string_view variant_name) {
  const std::vector<std::string_view> all = lines_of(source);
  const Lines kernels = kernels_among(all, variant_name);
  return listing_of(kernels, kernels.data() - all.data());
}

}  // namespace gpuduel::app::report
