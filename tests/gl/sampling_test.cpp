#include <gpuduel/gl.hpp>
#include <gpuduel/gpuduel.hpp>
#include <gpuduel/testing.hpp>

#include <cmath>
#include <limits>

#include "gl_backend/runtime/shader_source.hpp"

namespace gpuduel::gl {
namespace {

using Floats = std::vector<float>;
using testing::contains;

struct SamplingBench {
  Device& device = testing::backend("gl").device();
  Device::Scope scope{device};
  std::unique_ptr<gpuduel::Workspace> owned = device.make_workspace();
  Workspace& gpu = dynamic_cast<Workspace&>(*owned);

  Program program(const std::string& fragment, const std::string& vertex = "") const {
    const ShaderFiles files{{"own.frag", "#version 410 core\n" + fragment},
                            {"own.vert", "#version 410 core\n" + vertex}};
    return gpu.program({.fragment = "own.frag",
                        .vertex = vertex.empty() ? "runtime/cover.vert" : "own.vert",
                        .files = &files});
  }

  /// Samples the row 0, 1, 2, 3 at a place that is given in texels.
  float sample(TextureSpec spec, float x) const {
    spec.name = "row";
    spec.shape = {1, 4};
    Texture row = gpu.input(spec);
    row.upload(AnyArray({1, 4}, Floats{0, 1, 2, 3}));
    const Texture result = gpu.output({.name = "result", .shape = {1, 1}});
    program(std::string(spec.rectangle ? "uniform sampler2DRect row;" : "uniform sampler2D row;") +
            "uniform float x; out float value; void main() { value = texture(row, vec2(x, 0.5)).r; }")
        .draw({.into = result, .textures = {{"row", row}}, .uniforms = {{"x", spec.rectangle ? x : x / 4}}});
    return result.download<float>()[0];
  }
};

Floats floats_of(const Texture& texture) {
  const Array<float> values = texture.download<float>();
  return {values.begin(), values.end()};
}

GPUDUEL_TEST("a texture filters and wraps as its spec says", "[gl][gl-sampling]") {
  const SamplingBench bench;
  CHECK(bench.sample({}, 1.75F) == 1);
  CHECK(bench.sample({.filter = Filter::linear}, 1.75F) == 1.25F);
  CHECK(bench.sample({}, 5.5F) == 1);
  CHECK(bench.sample({.wrap = Wrap::clamp}, 5.5F) == 3);
  CHECK(bench.sample({.wrap = Wrap::mirror}, 5.5F) == 2);
  CHECK(bench.sample({.rectangle = true}, 5.5F) == 3);
  CHECK(bench.sample({.filter = Filter::linear, .rectangle = true}, 1.75F) == 1.25F);
  CHECK_THROWS_WITH(
      bench.gpu.input({.name = "words", .type = ElementType::u32, .shape = {4}, .filter = Filter::linear}),
      contains("must hold floats"));

  const float weight = bench.sample({.filter = Filter::linear}, 0.8F);
  const double expected = has_exact_filter_weights(bench.device) ? 0.3 : 77.0 / 256;
  CHECK(weight == testing::Approx(expected).epsilon(0).margin(1e-6));
}

GPUDUEL_TEST("halves and bytes are rounded to the nearest, and then kept", "[gl][gl-sampling]") {
  CHECK(rounded(65520, Precision::half) == std::numeric_limits<float>::infinity());
  CHECK(rounded(-0x3p-25F, Precision::half) == -0x1p-23F);
  const Floats given{0.1F, 1 + 0x1p-11F, 1 + 0x3p-11F, 65519, 2049.5F, -0.3F, 0.5F, -2};
  const Floats halves{0x1.998p-4F, 1, 1 + 0x1p-9F, 65504, 2050, -0x1.334p-2F, 0.5F, -2};
  const Floats bytes{26 / 255.0F, 1, 1, 1, 1, 0, 128 / 255.0F, 0};
  const SamplingBench bench;
  for (const auto& [precision, expected] :
       {std::pair(Precision::half, halves), std::pair(Precision::byte, bytes)}) {
    Texture texture = bench.gpu.input({.name = "image",
                                       .shape = {2, 1, 4},
                                       .packing = rgba,
                                       .channels_last = true,
                                       .precision = precision});
    CHECK(std::pair(texture.width(), texture.height()) == std::pair(1, 2));
    texture.upload(AnyArray({2, 1, 4}, given));
    CHECK(floats_of(texture) == expected);
  }

  // Had it 32 bits after all, the difference would be 0.
  const Texture half = bench.gpu.output({.name = "half", .shape = {1, 1}, .precision = Precision::half});
  const Texture lost = bench.gpu.output({.name = "lost", .shape = {1, 1}});
  bench.program("out float value; void main() { value = 1.0 + 1.0 / 8192.0; }").draw({.into = half});
  bench
      .program(
          "uniform sampler2D t; out float value; void main() { value = 1.0 + 1.0 / 8192.0 - texture(t, "
          "vec2(0.5)).r; }")
      .draw({.into = lost, .textures = {{"t", half}}});
  CHECK(floats_of(lost) == Floats{0x1p-13F});
}

GPUDUEL_TEST("a pass refuses a varying or an attribute that nothing feeds", "[gl][gl-sampling]") {
  const SamplingBench bench;
  const std::string fragment =
      "// in float unused;\nin float x; in float unread;\nout float value; void main() { value = round(1024 "
      "* x); }";
  CHECK_THROWS_WITH(bench.program(fragment), contains("own.frag:3: nothing feeds the varying 'x'"));
  CHECK_THROWS_WITH(bench.program(fragment, "out float x; void main() { gl_Position = vec4(0); }"),
                    contains("own.vert does not write it"));

  const Program program = bench.program(
      fragment, "in vec4 place; out float x; void main() { gl_Position = place; x = place.x; }");
  const Texture row = bench.gpu.output({.name = "row", .shape = {1, 2}});
  CHECK_THROWS_WITH(program.draw({.into = row}), contains("nothing feeds the attribute 'place'"));
  program.draw({.into = row,
                .attributes = {{"place", {{{-1, -1, 0, 1}, {1, -1, 0, 1}, {-1, 1, 0, 1}, {1, 1, 0, 1}}}}}});
  CHECK(floats_of(row) == Floats{-512, 512});  // GLSL does not promise to interpolate to the last bit.
}

GPUDUEL_TEST("a uniform that a pass leaves out has its initialiser's value again", "[gl][gl-sampling]") {
  const SamplingBench bench;
  const Texture result = bench.gpu.output({.name = "result", .shape = {1, 1}});
  const Program program = bench.program(
      "uniform mat2 m = mat2(1, 2, 3, 4); uniform int k[2] = int[](0, 10);\n"
      "out float value; void main() { value = m[1][0] + float(k[1]); }");
  program.draw({.into = result, .uniforms = {{"m", Floats{5, 6, 7, 8}}, {"k", Floats{0, 20}}}});
  CHECK(floats_of(result) == Floats{27});
  program.draw({.into = result});
  CHECK(floats_of(result) == Floats{13});
}

TEST_CASE("each driver's log names the file and line that a mark claims", "[gl-sampling]") {
  const ShaderSource source("whole.frag", {},
                            {{"whole.frag", "#version 120\nadded\n#line 7 \"own.frag\"\nseventh\neighth"}});
  for (const char* log : {"0:4(2): error: bad", "0(4) : error C1008: bad", "ERROR: 0:4: bad",
                          "0(5) : error C0000: at the end"}) {
    CHECK_THAT(source.explain(log), contains("\nown.frag:8: ") && contains("8 | eighth"));
  }
}

}  // namespace
}  // namespace gpuduel::gl
