#include "runtime/compute_form.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "runtime/glsl_code.hpp"

namespace gpuduel::gl {
namespace {

bool needs_rasteriser(const Token& token) {
  return (token.text.starts_with("gl_") && token != "gl_FragCoord") || token.text.starts_with("dFd") ||
         token.text.starts_with("fwidth");
}

/// Only in main() does a return end the invocation.
bool discards_outside_main(const std::vector<Token>& tokens) {
  int depth = 0;
  bool is_in_main = false;
  for (const Token& token : tokens) {
    if (token == "{") ++depth;
    if (token == "}" && --depth == 0) is_in_main = false;
    if (token == "main" && depth == 0) is_in_main = true;
    if (token == "discard" && !is_in_main) return true;
  }
  return false;
}

/// Makes a plain global variable of an input or an output. False if a macro hides its qualifiers.
bool blank_qualifiers(const Declaration& variable, std::vector<std::string>& lines) {
  const Token& first = variable.statement.front();
  const auto type = std::ranges::find(variable.statement, variable.type, &Token::text);
  if (type == variable.statement.end() || type->line != first.line || type->column <= first.column)
    return false;
  const bool is_precise =
      std::ranges::find(variable.statement.begin(), type, "precise", &Token::text) != type;
  const std::size_t length = type->column - first.column;
  lines.at(first.line)
      .replace(first.column, length, fmt::format("{:{}}", is_precise ? "precise" : "", length));
  return true;
}

/// The code that follows the shader.
struct Ending {
  std::string images;
  std::string inputs;
  std::string stores;

  bool add_input(const Declaration& input) {
    inputs = "  instance = first_instance;\n";
    return input.name == "instance";
  }

  /// False for an output whose type or length the text does not tell.
  bool add_output(const Declaration& output) {
    constexpr std::array<std::string_view, 12> types{"float", "vec2",  "vec3", "vec4",  "int",   "ivec2",
                                                     "ivec3", "ivec4", "uint", "uvec2", "uvec3", "uvec4"};
    constexpr std::array kinds{"", "i", "u"};
    constexpr std::array paddings{", 0, 0, 0", ", 0, 0", ", 0", ""};
    const auto type = std::ranges::find(types, output.type) - types.begin();
    if (type == std::ssize(types) || output.length == 0) return false;
    const char* const kind = kinds.at(type / 4);
    for (long element = 0; element < output.length.value_or(1); ++element) {
      const long unit = output.location.value_or(0) + element;
      const std::string value = output.name.text + (output.length ? fmt::format("[{}]", element) : "");
      images +=
          fmt::format("layout(binding = {0}) writeonly uniform {1}image2D wide_target{0};\n", unit, kind);
      stores += fmt::format("  imageStore(wide_target{}, wide_texel(), {}vec4({}{}));\n", unit, kind, value,
                            paddings.at(type % 4));
    }
    return true;
  }

  std::string text() const {
    return fmt::format(
        "#undef main\n{}"
        "void main() {{\n"
        "  if (!wide_is_in_region()) return;\n{}"
        "  wide_shade();\n"
        "  if (wide_is_discarded) return;\n{}"
        "}}\n",
        images, inputs, stores);
  }
};

}  // namespace

std::optional<ShaderSource> compute_form_of(const ShaderSource& fragment) {
  const GlslCode code(fragment.text(), true);
  if (std::ranges::any_of(code.tokens(), needs_rasteriser) || discards_outside_main(code.tokens())) return {};

  std::vector<std::string> lines = lines_without_comments(fragment.text());
  Ending ending;
  for (const Declaration& variable : code.declarations()) {
    if (variable.storage != "in" && variable.storage != "out") continue;
    const bool is_supplied =
        variable.storage == "in" ? ending.add_input(variable) : ending.add_output(variable);
    if (!is_supplied || !blank_qualifiers(variable, lines)) return {};
  }

  const auto version =
      std::ranges::find_if(lines, [](const std::string& line) { return line.starts_with("#version"); });
  if (version == lines.end()) return {};
  *version = fmt::format(
      "#version 430 core\n#define WIDE_GROUP_WIDTH {}\n#define WIDE_GROUP_HEIGHT {}\n{}#line {}", group_width,
      group_height, builtin_shaders().at("runtime/wide.glsl"), version - lines.begin() + 2);
  return fragment.with_text(fmt::format("{}\n{}", fmt::join(lines, "\n"), ending.text()));
}

}  // namespace gpuduel::gl
