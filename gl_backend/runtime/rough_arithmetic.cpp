#include "runtime/rough_arithmetic.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <string_view>

#include <gpuduel/error.hpp>

#include "core/words.hpp"

namespace gpuduel::gl {
namespace {

bool is_in_name(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '.';
}

/// The end of the expression at `start`: the first character outside its brackets that `goes_on` refuses.
std::size_t end_of(std::string_view code, std::size_t start, bool (*goes_on)(char)) {
  int depth = 0;
  for (std::size_t i = start; i < code.size(); ++i) {
    if (code[i] == '(' || code[i] == '[') {
      ++depth;
    } else if (depth == 0) {
      if (code[i] == ')' || code[i] == ']' || !goes_on(code[i])) return i;
    } else if (code[i] == ')' || code[i] == ']') {
      --depth;
    }
  }
  return depth == 0 ? code.size() : start;  // What runs on to the next line is left alone.
}

/// A number, a macro, or something converted to an integer.
bool needs_no_reciprocal(std::string_view divisor) {
  return std::ranges::none_of(divisor, [](unsigned char letter) { return std::islower(letter) != 0; }) ||
         std::isdigit(static_cast<unsigned char>(divisor.front())) != 0 || divisor.starts_with("uint(") ||
         divisor.starts_with("int(");
}

/// `x /= y` becomes `x = x / (y)`.
void spell_out_divide_and_assign(std::string& code) {
  for (std::size_t at = code.find(" /= "); at != std::string::npos; at = code.find(" /= ", at + 1)) {
    const std::size_t start = code.find_last_of(" (;", at - 1) + 1;
    code.insert(end_of(code, at, [](char letter) { return letter != ';' && letter != ','; }), ")");
    code.replace(at, 4, " = " + code.substr(start, at - start) + " / (");
  }
}

}  // namespace

std::optional<int> chosen_roughness() {
  const char* const name = std::getenv("GPUDUEL_GL_ARITHMETIC");
  if (name == nullptr || *name == '\0') return {};
  try {
    return position_of(name, {"low", "reciprocal", "high"}) - 1;
  } catch (const InputError& error) {
    throw InputError(std::string("GPUDUEL_GL_ARITHMETIC: ") + error.what());
  }
}

std::string with_rough_arithmetic(std::string line) {
  const std::size_t first = line.find_first_not_of(" \t");
  if (first == std::string::npos || line[first] == '#' || line.substr(first).starts_with("const "))
    return line;
  const std::size_t comment = std::min(line.find("//"), line.size());
  std::string code = line.substr(0, comment);

  for (std::size_t at = code.find("sqrt("); at != std::string::npos; at = code.find("sqrt(", at + 1))
    code.insert(at + 4, "_roughly");
  spell_out_divide_and_assign(code);
  for (std::size_t at = code.find('/'); at != std::string::npos; at = code.find('/', at + 1)) {
    const std::size_t start = std::min(code.find_first_not_of(' ', at + 1), code.size());
    const std::size_t end =
        end_of(code, std::min(code.find_first_not_of('-', start), code.size()), is_in_name);
    const bool ends_a_comment = at > 0 && code[at - 1] == '*';
    if (ends_a_comment || needs_no_reciprocal(std::string_view(code).substr(start, end - start))) continue;
    code.insert(end, ")");
    code.replace(at, start - at, " ROUGHLY_OVER(");
  }
  return code + line.substr(comment);
}

}  // namespace gpuduel::gl
