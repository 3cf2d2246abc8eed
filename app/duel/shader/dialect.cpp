#include "duel/shader/dialect.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <ranges>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/error.hpp>

#include "formats/text/ascii.hpp"

namespace gpuduel::app::duel {
namespace {

using gl::Token;

constexpr std::array<std::string_view, 5> dialect_names{"glsl", "webgl1", "webgl2", "shadertoy", "threejs"};

/// What WebGL's extensions and NVIDIA's early compilers called things. There are no mipmaps to choose from.
constexpr std::array<std::pair<std::string_view, std::string_view>, 19> other_spellings{{
    {"texture2DLod", "(s, p, level) texture2D(s, p)"},
    {"texture2DLodEXT", "(s, p, level) texture2D(s, p)"},
    {"texture2DGradEXT", "(s, p, dx, dy) texture2D(s, p)"},
    {"samplerRect", " sampler2DRect"},
    {"samplerRECT", " sampler2DRect"},
    {"textureRect", " texture2DRect"},
    {"texRECT", " texture2DRect"},
    {"f4texRECT", " texture2DRect"},
    {"tex2D", " texture2D"},
    {"half", " float"},
    {"half2", " vec2"},
    {"half3", " vec3"},
    {"half4", " vec4"},
    {"float2", " vec2"},
    {"float3", " vec3"},
    {"float4", " vec4"},
    {"lerp", " mix"},
    {"frac", " fract"},
    {"saturate", "(x) clamp(x, 0.0, 1.0)"},
}};

/// The macros that a WebGL compiler defines as 1. Only a driver may define a name that starts with GL_.
constexpr std::array<std::string_view, 5> webgl_macros{"GL_ES", "GL_FRAGMENT_PRECISION_HIGH",
                                                       "GL_EXT_draw_buffers", "GL_OES_standard_derivatives",
                                                       "GL_EXT_shader_texture_lod"};

/// The part of three.js's `#include <common>` that computations use. `rand` has that library's constants.
constexpr std::string_view threejs_common =
    "const float PI = 3.14159265358979, PI2 = 2.0 * PI, PI_HALF = 0.5 * PI, RECIPROCAL_PI = 1.0 / PI, "
    "RECIPROCAL_PI2 = 0.5 / PI, EPSILON = 1e-6; "
    "float pow2(float x) { return x * x; } vec3 pow2(vec3 x) { return x * x; } "
    "float pow3(float x) { return pow2(x) * x; } float pow4(float x) { return pow2(pow2(x)); } "
    "float max3(vec3 v) { return max(v.x, max(v.y, v.z)); } float average(vec3 v) { return (v.x + v.y + v.z) "
    "/ 3.0; } "
    "float rand(vec2 p) { return fract(43758.5453 * sin(mod(dot(p, vec2(12.9898, 78.233)), PI))); }";

bool mentions_any(const std::vector<Token>& code, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(names, [&](std::string_view name) { return mentions(code, name); });
}

bool is_precision(const Token& token) { return token == "lowp" || token == "mediump" || token == "highp"; }

struct Version {
  int number = 0;
  bool is_es = false;
};

std::optional<Version> declared_version(const StageText& text) {
  for (std::size_t index = 0; index < text.size(); ++index) {
    const std::vector<Token> line = text.tokens(index);
    if (gl::directive_of(line) != "version") continue;
    const Index number = line.size() > 2 ? formats::parse_count(line[2].text).value_or(0) : 0;
    if (number < 100 || number > 999) text.fail(index, "#version needs a number, such as 120");
    return Version{.number = static_cast<int>(number), .is_es = number == 100 || mentions(line, "es")};
  }
  return {};
}

/// For a text without #version, which many programs add as they load it.
bool needs_glsl_130(const std::vector<Token>& code) {
  int depth = 0;
  for (std::size_t at = 0; at + 1 < code.size(); ++at) {
    if (code[at] == "(") ++depth;
    if (code[at] == ")") --depth;
    if (depth == 0 && (code[at] == "in" || code[at] == "out")) return true;
    if (code[at] == "texture" && code[at + 1] == "(" && !declares_function(code, "texture")) return true;
  }
  return mentions_any(code, {"texelFetch", "textureSize", "textureLod", "uint", "uvec2"});
}

bool includes_threejs_common(const std::vector<Token>& line) {
  return gl::directive_of(line) == "include" && line.size() == 5 && line[3] == "common";
}

bool looks_like_threejs(const StageText& text, const std::vector<Token>& code) {
  return uses_undeclared(code, "resolution") ||
         (mentions(code, "texture2D") && !mentions(code, "sampler2D")) ||
         std::ranges::any_of(std::views::iota(std::size_t{0}, text.size()),
                             [&](std::size_t index) { return includes_threejs_common(text.tokens(index)); });
}

void drop_precisions(StageText& text, const std::vector<Token>& line) {
  bool in_statement = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    in_statement =
        in_statement || (line[at] == "precision" && at + 1 < line.size() && line[at + 1].is_name());
    if (in_statement || is_precision(line[at])) text.replace(line[at], "");
    in_statement = in_statement && line[at] != ";";
  }
}

/// For names that the dialect leaves free, and a desktop driver may have built in.
void rename_own_functions(StageText& text, std::initializer_list<std::string_view> names) {
  const std::vector<Token> code = text.all_tokens();
  std::vector<std::string_view> own;
  std::ranges::copy_if(names, std::back_inserter(own),
                       [&](std::string_view name) { return declares_function(code, name); });
  for (const Token& token : code | std::views::reverse) {
    if (std::ranges::count(own, token.text) > 0) text.replace(token, token.text + '_');
  }
}

/// Returns the extension that the line asks for, if any.
std::string translate_line(StageText& text, std::size_t index, std::string_view dialect) {
  const std::vector<Token> line = text.tokens(index);
  const std::string_view directive = gl::directive_of(line);
  const Token subject = line.size() > 2 ? line[2] : Token{};
  if (directive == "version" || directive == "line" || directive == "extension" ||
      (directive == "define" && is_precision(subject))) {
    text.set_line(index, "");
  } else if (dialect == "threejs" && includes_threejs_common(line)) {
    text.set_line(index, std::string(threejs_common));
  } else if (directive == "include") {
    text.set_line(index, "#error only a file in quotes can be included, and the common chunk of three.js");
  } else {
    if (directive.empty() || directive == "define") drop_precisions(text, line);
    for (const Token& token : line | std::views::reverse) {
      if (dialect == "glsl") break;
      if (token == "__VERSION__") text.replace(token, dialect == "webgl1" ? "100" : "300");
      if (std::ranges::count(webgl_macros, token.text) > 0) text.replace(token, "WEB" + token.text);
    }
  }
  return directive == "extension" && subject != "all" ? subject.text : "";
}

}  // namespace

std::string dialect_of(const StageText& fragment, const std::string& wanted) {
  if (std::ranges::count(dialect_names, wanted) > 0) return wanted;
  if (!wanted.empty())
    throw InputError(
        fmt::format("there is no dialect '{}'; there are {}", wanted, fmt::join(dialect_names, ", ")));

  const std::vector<Token> code = fragment.all_tokens();
  const bool has_main = declares(code, "main");
  if (mentions(code, "mainImage") && (!has_main || uses_undeclared(code, "iResolution"))) return "shadertoy";
  if (const std::optional<Version> version = declared_version(fragment)) {
    if (!version->is_es) return "glsl";
    return version->number == 100 ? "webgl1" : "webgl2";
  }
  if (mentions_any(code, {"gl_TexCoord", "gl_Color", "sampler2DRect"})) return "glsl";
  if (looks_like_threejs(fragment, code)) return "threejs";
  if (std::ranges::none_of(code, is_precision)) return "glsl";
  return needs_glsl_130(code) ? "webgl2" : "webgl1";
}

int desktop_version(const StageText& text, std::string_view dialect) {
  const std::optional<Version> version = declared_version(text);
  // 1.20 adds to 1.10 only what drivers took anyway, and 1.50 is the first to name the compatibility profile.
  if (version && !version->is_es && dialect == "glsl")
    return version->number <= 120 ? 120 : std::max(version->number, 150);
  const bool may_be_old = dialect == "glsl" || dialect == "webgl1";
  return may_be_old && !needs_glsl_130(text.all_tokens()) ? 120 : 330;
}

std::vector<std::string> translate(StageText& text, std::string_view dialect, int version) {
  std::vector<std::string> head{
      fmt::format("#version {}{}", version, version >= 150 ? " compatibility" : "")};
  // Extensions must come before all code. One that the driver lacks matters only if it is used.
  const auto enable = [&](std::string_view name) {
    head.push_back(fmt::format("#extension {} : enable", name));
  };
  for (std::size_t index = 0; index < text.size(); ++index) {
    const std::string extension = translate_line(text, index, dialect);
    if (!extension.empty() && dialect == "glsl") enable(extension);
  }
  if (version == 120) enable("GL_ARB_texture_rectangle");
  if (version == 330 && dialect != "glsl") {
    // What GLSL ES 3.00 has beyond 3.30.
    enable("GL_ARB_shading_language_packing");
    enable("GL_ARB_shading_language_420pack");
  }

  head.emplace_back("#undef FOLD");  // The runtime gives it to every shader.
  if (dialect != "glsl") {
    for (const std::string_view name : webgl_macros) head.push_back(fmt::format("#define WEB{} 1", name));
  }
  const std::vector<Token> code = text.all_tokens();
  for (const auto& [name, meaning] : other_spellings) {
    if (mentions(code, name) && !declares(code, name))
      head.push_back(fmt::format("#define {}{}", name, meaning));
  }
  rename_own_functions(text, {"noise1", "noise2", "noise3", "noise4", "fma"});
  if (version == 120) {
    rename_own_functions(text, {"round", "trunc", "modf", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh",
                                "isnan", "isinf", "inverse", "determinant", "saturate", "lerp"});
  }
  return head;
}

std::vector<DialectVariable> variables_of(std::string_view dialect, bool is_fragment) {
  if (dialect == "shadertoy") {
    return {{"uniform", "vec3", "iResolution"},
            {"uniform", "float", "iTime"},
            {"uniform", "float", "iGlobalTime"},
            {"uniform", "float", "iTimeDelta"},
            {"uniform", "float", "iFrameRate"},
            {"uniform", "int", "iFrame"},
            {"uniform", "vec4", "iMouse"},
            {"uniform", "vec4", "iDate"},
            {"uniform", "float", "iSampleRate"},
            {"uniform", "float", "iChannelTime", 4},
            {"uniform", "vec3", "iChannelResolution", 4},
            {"uniform", "sampler2D", "iChannel0"},
            {"uniform", "sampler2D", "iChannel1"},
            {"uniform", "sampler2D", "iChannel2"},
            {"uniform", "sampler2D", "iChannel3"}};
  }
  if (dialect != "threejs" || is_fragment) return {};
  return {{"in", "vec3", "position"},
          {"in", "vec2", "uv"},
          {"uniform", "mat4", "modelMatrix"},
          {"uniform", "mat4", "viewMatrix"},
          {"uniform", "mat4", "modelViewMatrix"},
          {"uniform", "mat4", "projectionMatrix"}};
}

}  // namespace gpuduel::app::duel
