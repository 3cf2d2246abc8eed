#include "editor.hpp"

#include <algorithm>

#include <gpuduel/error.hpp>

#include "line_markers.hpp"

namespace gpuduel::simulator {

bool is_any(const Token& token, std::initializer_list<std::string_view> texts) {
  return std::ranges::find(texts, token.text) != texts.end();
}

std::string literal(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + '"';
}

Editor::Editor(std::string_view source, std::string_view file_name)
    : source_(source), file_name_(file_name), tokens_(tokenise(source)) {
  for (const Token& token : tokens_) texts_.emplace_back(token.text);
}

int Editor::partner(int i) const {
  const int step = is_any(at(i), {"(", "[", "{"}) ? 1 : -1;
  for (int depth = 0; i >= 0 && i < count(); i += step) {
    if (is_any(at(i), {"(", "[", "{"})) ++depth;
    if (is_any(at(i), {")", "]", "}"})) --depth;
    if (depth == 0) break;
  }
  return i;
}

void Editor::refuse(int i, const std::string& problem) const {
  throw InputError(place_after(source_.substr(0, offset(i)), file_name_) + ": " + problem);
}

std::string Editor::result() const {
  std::string result = "#line 1 " + literal(file_name_) + '\n';
  std::size_t copied = 0;
  for (int i = 0; i < count(); ++i) {
    result.append(source_.substr(copied, offset(i) - copied)).append(texts_[i]);
    copied = offset(i) + at(i).text.size();
  }
  return result.append(source_.substr(copied));
}

}  // namespace gpuduel::simulator
