#include "duel/shader/coordinates.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <optional>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formats/text/ascii.hpp"

namespace gpuduel::app::duel {
namespace {

using Holds = VertexInput::Holds;

constexpr std::string_view no_fixed_state = "a duel sets no fixed-function state";

/// Refuses the old built-in inputs that would silently hold OpenGL's defaults. The matrices are the identity.
void refuse_fixed_state(const UserStage& stage) {
  constexpr std::array prefixes{"gl_Light",      "gl_Fog",          "gl_FrontMaterial",   "gl_BackMaterial",
                                "gl_FrontLight", "gl_BackLight",    "gl_TextureEnvColor", "gl_SecondaryColor",
                                "gl_PointCoord", "gl_MultiTexCoord"};
  for (const gl::Token& token : stage.code.tokens()) {
    const bool is_listed =
        std::ranges::any_of(prefixes, [&](const char* prefix) { return token.text.starts_with(prefix); });
    if ((is_listed && token != "gl_MultiTexCoord0") || token == "gl_Normal")
      stage.fail_unfed(token, "input", no_fixed_state);
  }
}

/// `written` are the indices of gl_TexCoord that the vertex shader writes.
void require_fed_texture_coordinates(const UserStage& fragment, const std::vector<int>& written,
                                     std::string_view advice) {
  if (std::ranges::count(written, -1) > 0) return;
  for (const int index : indices_of(fragment.code, "gl_TexCoord")) {
    if (std::ranges::count(written, index) > 0) continue;
    const std::vector<gl::Token>& code = fragment.code.tokens();
    const std::array<std::string, 3> pattern{"gl_TexCoord", "[", std::to_string(index)};
    const auto found = std::ranges::search(code, pattern, {}, &gl::Token::text);
    gl::Token name = found.empty() ? *fragment.code.first_use("gl_TexCoord") : found.front();
    if (index >= 0) name.text += fmt::format("[{}]", index);
    fragment.fail_unfed(name, "varying", advice);
  }
}

using Tokens = std::span<const gl::Token>;

/// Whether `name`, with or without a swizzle, stands anywhere after `before` and before one of `followers`.
bool stands_between(Tokens code, const std::vector<std::string>& before, const std::string& name,
                    std::initializer_list<std::string_view> followers) {
  for (std::size_t at = before.size(); at + 3 < code.size(); ++at) {
    if (code[at] != name ||
        !std::ranges::equal(code.subspan(at - before.size(), before.size()), before, {}, &gl::Token::text))
      continue;
    if (std::ranges::count(followers, code[code[at + 1] == "." ? at + 3 : at + 1].text) > 0) return true;
  }
  return false;
}

/// Whether the varying, or a copy of it, is the coordinate of a rectangle with no scaling. From 0 to 1 it
/// would never leave the first texel.
bool samples_rectangle_at(const UserStage& fragment, const std::string& varying) {
  const std::vector<gl::Token>& code = fragment.code.tokens();
  const auto is_unscaled = [&](const std::string& name) {
    return name == varying ||
           (stands_between(code, {"vec2", name, "="}, varying, {";"}) &&
            !stands_between(code, {}, name, {"*"}) && !stands_between(code, {";"}, name, {"="}));
  };
  for (std::size_t at = 0; at + 4 < code.size(); ++at) {
    if (!code[at].text.starts_with("texture") || code[at + 1] != "(") continue;
    const gl::Declaration* const sampler = fragment.code.find(code[at + 2].text);
    const std::string& name = code[at + 4].text;
    if (sampler != nullptr && sampler->type == "sampler2DRect" && is_unscaled(name) &&
        stands_between(code, {code[at].text, "(", sampler->name.text, ","}, name, {")", ",", "+", "-"})) {
      return true;
    }
  }
  return false;
}

/// Empty unless exactly one of the attributes stands in the statement that sets gl_Position.
std::string position_attribute(const UserStage& vertex, const std::vector<gl::Declaration>& attributes) {
  const std::vector<gl::Token>& code = vertex.code.tokens();
  if (mentions(code, "gl_Vertex") || mentions(code, "ftransform")) return {};
  const auto start = std::ranges::find(code, "gl_Position", &gl::Token::text);
  const std::vector<gl::Token> statement(start, std::ranges::find(start, code.end(), ";", &gl::Token::text));
  std::vector<std::string> names;
  for (const gl::Declaration& attribute : attributes) {
    if (attributes.size() == 1 || mentions(statement, attribute.name.text))
      names.push_back(attribute.name.text);
  }
  return names.size() == 1 ? names.front() : "";
}

std::optional<Holds> guess_by_name(std::string name) {
  std::ranges::transform(name, name.begin(), formats::to_lower);
  const auto has = [&](std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts,
                               [&](std::string_view part) { return name.find(part) != std::string::npos; });
  };
  if (has({"uv", "texc", "tex_c", "textur"})) return Holds::coordinates;
  if (has({"pos", "vert"}) && !has({"col", "norm"})) return Holds::position;
  if (has({"tex", "coord"}) || name == "st" || name.ends_with("_st")) return Holds::coordinates;
  return {};
}

}  // namespace

std::vector<int> indices_of(const gl::GlslCode& code, std::string_view name) {
  const std::vector<gl::Token>& tokens = code.tokens();
  std::vector<int> indices;
  for (std::size_t at = 0; at + 3 < tokens.size(); ++at) {
    if (tokens[at] != name || tokens[at + 1] != "[" || tokens[at + 2] == "]") continue;
    const bool is_plain = tokens[at + 3] == "]" && tokens[at + 2].text.size() == 1;
    indices.push_back(is_plain ? static_cast<int>(formats::parse_count(tokens[at + 2].text).value_or(-1))
                               : -1);
  }
  return indices;
}

VertexShader default_vertex_shader(const UserStage& fragment, bool counts_texels) {
  constexpr std::string_view advice =
      "only gl_TexCoord[0] and a lone vec2 are fed, unless the pass names its vertex shader in a TOML file";
  refuse_fixed_state(fragment);
  if (const gl::Token* const colour = fragment.code.first_use("gl_Color"))
    fragment.fail_unfed(*colour, "varying", advice);
  require_fed_texture_coordinates(fragment, {0}, advice);

  const bool is_old = fragment.head.front() == "#version 120";
  std::string declarations = is_old ? "attribute" : "in";
  declarations += " vec4 duel_position, duel_coordinates, duel_texels;\n";
  std::string body = "gl_Position = duel_position;";
  if (fragment.code.first_use("gl_TexCoord") != nullptr)
    body += counts_texels ? " gl_TexCoord[0] = duel_texels;" : " gl_TexCoord[0] = duel_coordinates;";

  std::vector<gl::Declaration> varyings = fragment.used("in");
  std::erase_if(varyings, [](const gl::Declaration& one) { return one.name.text.starts_with("gl_"); });
  const auto fed = std::ranges::find_if(varyings, [](const gl::Declaration& one) {
    return one.type == "vec2" && !one.length && !one.interpolation.starts_with("flat");
  });
  if (fed != varyings.end()) {
    if (fed->location) declarations += fmt::format("layout(location = {}) ", *fed->location);
    declarations +=
        fmt::format("{}{} vec2 {};\n", fed->interpolation, is_old ? "varying" : "out", fed->name.text);
    const bool in_texels = samples_rectangle_at(fragment, fed->name.text);
    body += fmt::format(" {} = {}.xy;", fed->name.text, in_texels ? "duel_texels" : "duel_coordinates");
    varyings.erase(fed);
  }
  if (!varyings.empty()) fragment.fail_unfed(varyings.front().name, "varying", advice);

  std::string head = fragment.head.front() + '\n';
  for (const std::string& line : fragment.head) {
    if (line.starts_with("#extension GL_ARB_separate_shader_objects"))
      head += line + '\n';  // For the location.
  }
  return {.path = "duel/cover.vert",
          .text = fmt::format("{}{}void main() {{ {} }}\n", head, declarations, body),
          .inputs = {{"duel_position", Holds::position},
                     {"duel_coordinates", Holds::coordinates},
                     {"duel_texels", Holds::texels}}};
}

VertexShader own_vertex_shader(const UserStage& vertex, const UserStage& fragment, bool counts_texels,
                               const ShaderValues& values) {
  refuse_fixed_state(vertex);
  refuse_fixed_state(fragment);
  const std::string unwritten = fmt::format("{} does not write it", vertex.text.path());
  for (const gl::Declaration& varying : gl::unfed_inputs(fragment.code, vertex.code))
    fragment.fail_unfed(varying.name, "varying", unwritten);
  require_fed_texture_coordinates(fragment, indices_of(vertex.code, "gl_TexCoord"), unwritten);
  if (const gl::Token* const colour = fragment.code.first_use("gl_Color")) {
    if (vertex.code.first_use("gl_FrontColor") == nullptr) fragment.fail_unfed(*colour, "varying", unwritten);
    if (const gl::Token* const passed = vertex.code.first_use("gl_Color"))
      vertex.fail_unfed(*passed, "attribute", no_fixed_state);
  }

  const Holds coordinates = counts_texels ? Holds::texels : Holds::coordinates;
  std::vector<VertexInput> inputs{{"duel_position", Holds::position}, {"duel_coordinates", coordinates}};
  const std::vector<gl::Declaration> attributes = vertex.used("in");
  const std::string position = position_attribute(vertex, attributes);
  for (const gl::Declaration& attribute : attributes) {
    const std::string& name = attribute.name.text;
    if ((attribute.type != "float" && !attribute.type.starts_with("vec")) || attribute.length)
      vertex.fail_unfed(attribute.name, "attribute", "only a float or a vector of floats can be fed");
    std::optional<Holds> holds = name == position ? Holds::position : guess_by_name(name);
    if (values.contains(name)) holds = Holds::value;
    if (!holds) {
      vertex.fail_unfed(
          attribute.name, "attribute",
          fmt::format("its name suggests neither a position nor coordinates; give it --set {}=VALUE", name));
    }
    inputs.push_back({name, holds == Holds::coordinates ? coordinates : *holds});
  }

  // The core profile's calls, which are all that the runtime makes, cannot feed the built-in attributes.
  std::string text =
      fmt::format("{}\n{} vec4 duel_position, duel_coordinates;\n", fmt::join(vertex.head, "\n"),
                  vertex.head.front() == "#version 120" ? "attribute" : "in");
  text +=
      "#define gl_Vertex duel_position\n#define ftransform() duel_position\n"
      "#define gl_MultiTexCoord0 duel_coordinates\n#define gl_Color vec4(1.0)";
  return {.path = vertex.text.path(), .text = text + vertex.text.marked_text(), .inputs = inputs};
}

}  // namespace gpuduel::app::duel
