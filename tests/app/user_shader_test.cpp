#include <gpuduel/gpuduel.hpp>
#include <gpuduel/testing.hpp>

#include <deque>

#include "duel/shader/shader_pass.hpp"
#include "support/temporary_folder.hpp"

namespace gpuduel::app::duel {
namespace {

using Floats = std::vector<float>;
using testing::contains;

struct UserFiles {
  std::string fragment;
  std::string vertex;
  ShaderValues values;
  std::string dialect;
};

struct Drawn {
  Shader shader;
  /// Texel (1, 0) of each target.
  Floats texel;
};

Shader read_from(const testing::TemporaryFolder& folder, const UserFiles& files) {
  folder.write("twice.glsl", "// Included.\nfloat twice(float x) { return 2.0 * x; }\n");
  folder.write("Common.glsl", "#define SHARED 5.0\nfloat clash;\n");
  folder.write("broken.glsl", "\n\nfloat broken() { return missing; }\n");
  return read_shader({.fragment = folder.write("own.frag", files.fragment),
                      .vertex = files.vertex.empty() ? "" : folder.write("own.vert", files.vertex),
                      .dialect = files.dialect,
                      .values = files.values});
}

/// More bits than a half has.
constexpr float fine = 1 + 0x1p-20F;

/// Draws step 30 over 4 x 2 texels. Each sampler gets a field whose texel (1, 0) is `fine`, and 0 elsewhere.
Drawn draw_shader(const UserFiles& files) {
  const std::string tested = testing::backend("gl").device().info().name;
  const std::shared_ptr<Device> device = shader_backend().open({.device = tested});
  const testing::TemporaryFolder folder;
  Drawn drawn{.shader = read_from(folder, files)};
  require_fed(drawn.shader, {"state", "iChannel1", "texture"});

  const Device::Scope scope(*device);
  const auto workspace = device->make_workspace();
  auto& gpu = dynamic_cast<gl::Workspace&>(*workspace);
  gl::Texture field =
      gpu.input({.name = "field", .shape = {2, 4}, .rectangle = drawn.shader.samples_rectangles});
  field.upload(AnyArray({2, 4}, Floats{0, fine, 0, 0, 0, 0, 0, 0}));
  std::vector<gl::Binding> fields;
  fields.reserve(drawn.shader.samplers.size());
  for (const ShaderSampler& sampler : drawn.shader.samplers) fields.push_back({sampler.name, field});
  std::deque<gl::Texture> targets;
  gl::Targets into{};
  for (const std::string& name : drawn.shader.outputs) {
    targets.push_back(gpu.output({.name = name, .shape = {2, 4, 4}, .packing = rgba, .channels_last = true}));
    targets.back().fill(-99);
    into.textures.emplace_back(targets.back());
  }
  ShaderPass(gpu, drawn.shader, 4, 2).draw(into, fields, 30);
  gpu.finish();
  for (const gl::Texture& target : targets) {
    const Array<float> values = target.download<float>();
    drawn.texel.insert(drawn.texel.end(), values.begin() + 4, values.begin() + 8);
  }
  return drawn;
}

void check_shader(const std::string& dialect, const Floats& texel, const UserFiles& files) {
  INFO(files.fragment);
  const Drawn drawn = draw_shader(files);
  CHECK(drawn.shader.dialect == dialect);
  REQUIRE(drawn.texel.size() == texel.size());
  // Tight enough to tell `fine` from 1.
  for (std::size_t i = 0; i < texel.size(); ++i)
    CHECK(drawn.texel[i] == testing::Approx(texel[i]).epsilon(0).margin(3e-7));
}

GPUDUEL_TEST("desktop shaders of every age run as they were found", "[gl][user-shader]") {
  check_shader("glsl", {fine, 0.375F, 0.25F, 1}, {R"(uniform sampler2D state;
void main(void) { gl_FragColor = vec4(texture2D(state, gl_TexCoord[0].st).r, gl_TexCoord[0].st, 1); })"});
  check_shader("glsl", {fine, 1.5F, 0.5F, 0}, {R"(uniform samplerRECT state;
#extension GL_ARB_texture_rectangle : require
void main() { gl_FragColor.rgb = vec3(texRECT(state, gl_TexCoord[0].xy).r, gl_TexCoord[0].xy) * 1.0f; })"});
  check_shader("glsl", {1, 1, 1, 1, 0.375F, 0.25F, 0, 0}, {R"(#version 110
varying vec2 whatever; varying vec3 unused; uniform float unset;
void main() { gl_FragData[1].xy = whatever; gl_FragData[0] = vec4(1.0); })"});
  check_shader("glsl", {2, 0, 0, 1, 0.375F, 0.25F, 3, 1},
               {R"(#version 410 core
layout(location = 3) noperspective in vec2 uv;
layout(location = 1) out vec3 second; layout(location = 0) out float first;
uniform float k = 3.0; uniform int FOLD = 2; uniform float noise1;
void main() { first = float(FOLD) * noise1; second = vec3(uv, k); })",
                "",
                {{"noise1", {1}}}});
  check_shader("glsl", {fine, 0, 0, 1, 5, 5, 5, 5}, {R"(uniform sampler2D state; out vec4 a, b;
void main() { b = vec4(5); a = texelFetch(state, ivec2(gl_FragCoord.xy), 0); })"});
  check_shader("glsl", {0, 0, 0, 0},
               {"#version 130\nout vec4 c; void main() { c = vec4(1); if (gl_FragCoord.x < 2.0) discard; }"});
}

GPUDUEL_TEST("a lone varying counts texels only where it samples a rectangle unscaled", "[gl][user-shader]") {
  const auto shader = [](const std::string& body) {
    return "#version 150\nuniform sampler2DRect state; in vec2 uv; out vec4 c;\nvoid main() { " + body +
           " c.yz = uv; }";
  };
  for (const char* body :
       {"c.x = texture(state, uv).x;", "vec2 st = uv.xy; c.x = texture(state, st + 0.1).x;"})
    check_shader("glsl", {fine, 1.5F, 0.5F, 0}, {shader(body)});
  for (const char* body : {"c.x = texture(state, uv.st * vec2(4, 2)).x;",
                           "vec2 st = uv; st *= vec2(4, 2); c.x = texture(state, st).x;"})
    check_shader("glsl", {fine, 0.375F, 0.25F, 0}, {shader(body)});
}

GPUDUEL_TEST("what editors and comments add to a shader changes nothing", "[gl][user-shader]") {
  check_shader(
      "glsl", {6, 0.375F, 0.25F, 1},
      {"\xEF\xBB\xBF// caf\xC3\xA9 #version 300 es, void mainImage(\r\n#version 120\r\n/* uniform float "
       "old;\r\n"
       "varying vec2 gone; */ varying vec2 uv;\r\n#include \"twice.glsl\"\r\n#define THREE (1.0 + \\\r\n "
       "2.0)\r\n"
       "#if 0 || (__VERSION__ >= 130 && !defined(THREE))\r\n#include \"absent.glsl\"\r\nin vec2 other;\r\n"
       "uniform float never;\r\nfloat f() { return never + other.x; }\r\n#endif\r\n"
       "void main() { gl_FragColor = vec4(twice(THREE), uv, 1); } // no line end"});
}

GPUDUEL_TEST("WebGL's shaders get 32 bits whatever they ask for", "[gl][user-shader]") {
  check_shader("webgl1", {fine, fine, 1, 0.25F},
               {R"(#extension GL_OES_standard_derivatives : enable
#ifdef GL_ES
precision mediump float; precision lowp sampler2D;
const float is_es = 1.0;
#endif
uniform lowp sampler2D texture; varying mediump vec2 vUv; uniform float k;
float global = k * 0.5;
float round(float x) { return x; }
void main() { lowp float x = texture2D(texture, vUv).r; gl_FragColor = vec4(x, round(x * global), is_es, dFdx(vUv.x)); })",
                "",
                {{"k", {2}}}});
  check_shader("webgl2", {fine, 300, 0.5F, 7}, {R"(#version 300 es
precision mediump float;
uniform sampler2D state; in vec2 uv; out lowp vec4 colour;
float noise2(vec2 p) { return 7.0; }
void main() { colour = vec4(texture(state, uv).r, __VERSION__, unpackHalf2x16(0x3800u).x, noise2(uv)); })"});
}

GPUDUEL_TEST("Shadertoy and three.js get their own uniforms", "[gl][user-shader]") {
  const std::string toy = R"(#define AT(p) texture(iChannel1, (p) / iResolution.xy)
void mainImage(out vec4 o, in vec2 p) { o.rgb += vec3(AT(p).r, iTime + iMouse.x, float(iFrame) + iChannelResolution[1].x + iChannelTime[0]); })";
  check_shader("shadertoy", {fine, 0.5F, 34.5F, 0}, {toy});
  check_shader("shadertoy", {fine, 12, 34.5F, 0}, {toy, "", {{"iTime", {2}}, {"iMouse", {10, 0, 0, 0}}}});
  check_shader("shadertoy", {5, 5, 5, 5}, {"void mainImage(out vec4 o, vec2 p) { o = vec4(SHARED); }"});
  check_shader("shadertoy", {6, 6, 6, 6},
               {"int clash = 6; void mainImage(out vec4 o, vec2 p) { o = vec4(clash); }"});
  check_shader("threejs", {fine, 4, 0.125F, 2},
               {R"(#include <common>
const float width = resolution.x;
void main() {
  float list[COUNT]; float local = 2.0;
  gl_FragColor = vec4(texture2D(state, gl_FragCoord.xy / resolution).r, width, 1 / BOUNDS, local * pow2(floor(PI) - 2.0));
})",
                "",
                {{"BOUNDS", {8}}, {"COUNT", {3}}, {"local", {9}}}});
  const std::string plain = "void main() { gl_FragColor = texture2D(state, vec2(0.4, 0.2)); }";
  check_shader("threejs", {fine, 0, 0, 1}, {plain});
  check_shader("webgl2", {300, 300, 300, 300},
               {.fragment = "void main() { gl_FragColor = vec4(__VERSION__); }", .dialect = "webgl2"});
}

GPUDUEL_TEST("a pass's own vertex shader gets positions and coordinates", "[gl][user-shader]") {
  check_shader("glsl", {fine, 0.5F, 0.5F, 0},
               {"uniform sampler2DRect state;\n"
                "void main() { gl_FragColor.rgb = vec3(texture2DRect(state, gl_TexCoord[0].xy).r, "
                "gl_TexCoord[1].xy); }",
                R"(void main() {
  gl_Position = ftransform(); gl_FrontColor = gl_Color;
  gl_TexCoord[0] = gl_TextureMatrix[0] * gl_MultiTexCoord0; gl_TexCoord[1] = gl_MultiTexCoord0 - vec4(1, 0, 0, 0);
})"});
  const std::string two =
      "precision highp float; varying vec2 a, b; void main() { gl_FragColor = vec4(a, b); }";
  check_shader("webgl1", {-0.25F, -0.5F, 1.375F, 1.25F},
               {two,
                R"(attribute vec3 a_coord; attribute vec2 aVertexTexCoord; attribute float shift;
uniform mat4 mvp; varying vec2 a, b;
void main() { gl_Position = mvp * vec4(a_coord, 1.0); a = a_coord.xy; b = aVertexTexCoord + shift; })",
                {{"mvp", {1}}, {"shift", {1}}}});
  check_shader("threejs", {0.375F, 0.25F, -0.25F, -0.5F}, {two, R"(varying vec2 a, b;
void main() { a = uv; b = position.xy; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); })"});
}

GPUDUEL_TEST("an input that nothing feeds is an error that names it", "[gl][user-shader]") {
  const auto refuses = [](const std::string& message, const UserFiles& files) {
    CHECK_THROWS_WITH(draw_shader(files), contains(message));
    CHECK_THROWS_AS(draw_shader(files), InputError);
  };
  const auto shader = [](const std::string& declarations, const std::string& value) {
    return "// First line.\n" + declarations + "\nvoid main() { gl_FragColor = vec4(" + value + "); }\n";
  };
  refuses("own.frag:2: nothing feeds the uniform float 'dt': give it --set dt=",
          {shader("uniform float dt;", "dt")});
  refuses("own.frag:2: nothing feeds the sampler 'other'",
          {shader("uniform sampler2D other;", "texture2D(other, vec2(0))")});
  refuses("'taps' takes 4 numbers, not 2",
          {shader("const int n = 2; uniform vec2 taps[n];", "taps[1].x"), "", {{"taps", {1, 2}}}});
  refuses("'n' takes whole numbers", {shader("uniform int n;", "n"), "", {{"n", {0.5}}}});
  refuses("needs the uniform 'p.b'",
          {shader("struct P { float a, b; }; uniform P p;", "p.a + p.b"), "", {{"p.a", {1}}}});
  refuses("own.frag:2: nothing feeds the sampler3D 'state'",
          {shader("uniform sampler3D state;", "texture3D(state, vec3(0))")});
  refuses("own.frag:2: nothing feeds the varying 'left'", {shader("varying vec2 uv, left;", "uv, left")});
  refuses("own.frag:2: nothing feeds the varying 'normal'", {shader("varying vec3 normal;", "normal, 1")});
  refuses("own.frag:3: nothing feeds the varying 'gl_TexCoord[1]'", {shader("", "gl_TexCoord[1]")});
  refuses("own.frag:3: nothing feeds the varying 'gl_Color'", {shader("", "gl_Color")});
  refuses("own.frag:3: nothing feeds the input 'gl_LightSource'", {shader("", "gl_LightSource[0].diffuse")});
  const std::string reads_uv = shader("varying vec2 uv;", "uv, 0, 0");
  refuses("own.vert does not write it",
          {reads_uv, "varying vec2 uv; void main() { gl_Position = gl_Vertex; }"});
  refuses("own.vert:1: nothing feeds the attribute 'mass'",
          {reads_uv,
           "attribute vec2 mass; varying vec2 uv; void main() { uv = mass; gl_Position = gl_Vertex; }"});
  refuses("8 texels once, and covers 2",
          {shader("", "1"), "void main() { gl_Position = vec4(gl_MultiTexCoord0.xy, 0, 1); }"});
  refuses("has no function main", {""});
  refuses("there is no dialect 'hlsl'", {.fragment = shader("", "1"), .dialect = "hlsl"});
  refuses("own.frag:2: there is no file", {shader("#include \"absent.glsl\"", "1")});
}

GPUDUEL_TEST("a compile error names the user's own file and line in every dialect", "[gl][user-shader]") {
  const std::string body = "/* Two\nlines. */ void main() {\n  gl_FragColor = vec4(typo);\n}\n";
  for (const char* dialect : {"glsl", "webgl1", "webgl2", "shadertoy", "threejs"}) {
    CHECK_THROWS_WITH(draw_shader({.fragment = "#line 100\r\n" + body, .dialect = dialect}),
                      contains("own.frag:4:") && contains("4 |   gl_FragColor = vec4(typo);"));
  }
  CHECK_THROWS_WITH(draw_shader({"#include \"broken.glsl\"\n" + body}), contains("broken.glsl:3:"));
  CHECK_THROWS_WITH(draw_shader({"void main() {\n  gl_FragColor = vec4(1);\n"}), contains("own.frag:2:"));
  CHECK_THROWS_WITH(
      draw_shader({"void main() { gl_FragColor = vec4(1); }", "\nvoid main() { gl_Position = typo; }"}),
      contains("own.vert:2:"));
}

}  // namespace
}  // namespace gpuduel::app::duel
