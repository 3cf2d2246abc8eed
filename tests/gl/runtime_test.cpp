#include <glad/egl.h>

#include <gpuduel/generate.hpp>
#include <gpuduel/gl.hpp>
#include <gpuduel/gl/adopt.hpp>
#include <gpuduel/gpuduel.hpp>
#include <gpuduel/testing.hpp>

#include <cmath>
#include <numeric>

#include "gl_backend/runtime/backlog.hpp"
#include "gl_backend/runtime/draws.hpp"

namespace gpuduel::gl {
namespace {

using testing::contains;

const ShaderFiles& test_shaders() {
  static const ShaderFiles files{
      {"broken.frag",
       "#version 410 core\n#include \"common/fold.glsl\"\n#include \"typo.glsl\"\nvoid main() {}\n"},
      {"typo.glsl", "// A comment.\nfloat one() { return uno; }\n"},
      {"scale.frag", R"(#version 410 core
uniform sampler2D source;
uniform uint factor;
out float scaled;
void main() { scaled = float(factor) * texelFetch(source, ivec2(gl_FragCoord.xy), 0).r; })"},
      {"numbering.frag", R"(#version 410 core
#include "common/fold.glsl"
layout(location = 0) out uvec2 pairs[3];
void main() { for (int i = 0; i < 3; ++i) pairs[i] = 6u * OWN_INDEX + 2u * uint(i) + uvec2(0, 1); })"},
      {"instances.frag", R"(#version 410 core
flat in int instance;
out float term;
void main() { if (instance % 2 == 0) discard; term = float(instance); })"},
      {"one.frag", "#version 410 core\nout float one;\nvoid main() { one = 1.0; }\n"},
      {"last_two.vert", R"(#version 410 core
#include "common/scatter.glsl"
void main() { gl_Position = gl_VertexID == 0 ? NOWHERE : position_of(ivec2(FOLD - 1 - gl_VertexID % 2, 0), ivec2(FOLD, 1)); })"}};
  return files;
}

struct Bench {
  Device& device = testing::backend("gl").device();
  Device::Scope scope{device};
  std::unique_ptr<gpuduel::Workspace> owned = device.make_workspace();
  Workspace& gpu = dynamic_cast<Workspace&>(*owned);

  Program program(const char* fragment, const char* vertex = "runtime/cover.vert") const {
    return gpu.program({.fragment = fragment, .vertex = vertex, .files = &test_shaders()});
  }
};

GPUDUEL_TEST("textures keep every bit in every packing, folded or not", "[gl][gl-runtime]") {
  const Bench bench;
  const Index side = bench.gpu.max_side();
  for (const Packing packing : {Packing{}, rg, rgba, Packing{.channels = 4, .planes = 3}}) {
    for (const Shape& shape :
         {Shape{0}, Shape{1}, Shape{side}, Shape{13 * side + 1}, Shape{7, 5}, Shape{2, 3, 4}}) {
      const AnyArray values = generate_values({.pattern = "special"}, shape);
      const TextureSpec spec{.name = "values", .shape = shape, .packing = packing, .as_bits = true};
      Texture from = bench.gpu.input(spec);
      const Texture to = bench.gpu.output(spec);
      from.upload(values);
      bench.gpu.copy(to, from);
      CHECK(compare_identical("values", values, to.download(), Origin::moved).describe() == "identical");
    }
  }
  CHECK(std::isnan(bench.gpu.scratch({.name = "new", .shape = {1}}).download<float>()[0]));
  CHECK_THROWS_AS(bench.gpu.scratch({.name = "wide", .shape = {1, side + 1}}), Unsupported);
}

GPUDUEL_TEST("textures large enough for mapped buffers keep every bit", "[gl][gl-runtime]") {
  const Bench bench;
  // A list of two bands, and a grid with padded rows in planes.
  for (const auto& [shape, planes] : {std::pair{Shape{8'400'001}, 1}, {Shape{1501, 1499}, 2}}) {
    const AnyArray values = generate_values({.pattern = "uniform"}, shape);
    Texture texture =
        bench.gpu.input({.name = "values", .shape = shape, .packing = {.channels = 4, .planes = planes}});
    texture.upload(values);
    CHECK(compare_identical("values", values, texture.download(), Origin::moved).describe() == "identical");
  }
}

GPUDUEL_TEST("a job's lists have short rows unless one of them needs long ones", "[gl][gl-runtime]") {
  for (const Index beyond : {0, 1}) {
    const Bench bench;
    const Index longest = Index{1024} * bench.gpu.max_side() + beyond;
    std::vector<int> widths;
    bench.gpu.lay_out([&] {
      const Texture first = bench.gpu.scratch({.name = "first", .shape = {5000}});
      widths = {first.width(), bench.gpu.scratch({.name = "second", .shape = {longest}}).width()};
    });
    CHECK(widths == (beyond == 0 ? std::vector{1024, 1024} : std::vector{5000, bench.gpu.max_side()}));
    CHECK(bench.gpu.fold() == widths.back());
  }
}

GPUDUEL_TEST("a shader and the host agree on folds and planes", "[gl][gl-runtime]") {
  const Bench bench;
  std::vector<std::uint32_t> expected(Index{7} * bench.gpu.max_side());
  std::iota(expected.begin(), expected.end(), 0);
  const Texture list = bench.gpu.output({.name = "list",
                                         .type = ElementType::u32,
                                         .shape = {std::ssize(expected)},
                                         .packing = {.channels = 2, .planes = 3}});
  bench.program("numbering.frag").draw({.into = list});
  CHECK(list.height() == 2);
  CHECK((list.download<std::uint32_t>().to_vector() == expected));
}

GPUDUEL_TEST("a compile error names the included file and shows its line", "[gl][gl-runtime]") {
  const Bench bench;
  CHECK_THROWS_WITH(bench.program("broken.frag"),
                    contains("typo.glsl:2:") && contains("2 | float one() { return uno; }"));
  CHECK_THROWS_WITH(bench.program("absent.frag"), contains("no shader file 'absent.frag'"));
}

GPUDUEL_TEST("a pass that would silently go wrong is refused", "[gl][gl-runtime]") {
  const Bench bench;
  Texture input = bench.gpu.input({.name = "input", .shape = {2}});
  const Texture target = bench.gpu.output({.name = "target", .shape = {2}});
  const Texture words = bench.gpu.scratch({.name = "words", .shape = {2}, .as_bits = true});
  const Program scale = bench.program("scale.frag");
  const auto draw = [&](const Texture& into, const Texture& source, double factor, Index turns = 1) {
    scale.draw(
        {.into = into, .textures = {{"source", source}}, .uniforms = {{"factor", factor}}, .turns = turns});
  };
  CHECK_THROWS_WITH(draw(target, target, 3), contains("also samples it"));
  CHECK_THROWS_WITH(draw(input, target, 3), contains("it is an input"));
  CHECK_THROWS_WITH(draw(target, words, 3), contains("wrong kind"));
  CHECK_THROWS_WITH(draw(target, input, -3), contains("does not fit"));
  CHECK_THROWS_WITH(draw(target, input, 3, max_turns + 1), contains("must be split"));
  CHECK_THROWS_WITH(scale.draw({.into = target, .textures = {{"source", input}}}),
                    contains("needs the uniform 'factor'"));
  CHECK_THROWS_WITH(scale.draw({.into = target, .uniforms = {{"factor", 3}}}),
                    contains("needs the texture 'source'"));

  std::vector<float> seen;
  bench.gpu.observe(
      [&](const Dispatch& pass) { seen = pass.written.at(0)->download().as<float>().to_vector(); });
  input.upload(Array<float>{1, 2});
  draw(target, input, 3);
  CHECK(seen == std::vector<float>{3, 6});
  CHECK(bench.gpu.dispatch_count() == 1);
  bench.gpu.seal();
  CHECK_THROWS_WITH(bench.program("one.frag"), contains("only while it is being prepared"));
}

GPUDUEL_TEST("instances and points blend and count across several draws", "[gl][gl-runtime]") {
  const Bench bench;
  Texture sums = bench.gpu.output({.name = "sums", .shape = {100, 100}});
  sums.clear();
  const Pass pass{.into = sums, .turns = max_turns, .instances = 6, .blend = Blend::add};
  REQUIRE(cut_into_draws(pass, {.width = 100, .height = 100}).size() > 6);
  CHECK(bench.program("instances.frag").count(pass) == 30'000);
  CHECK((sums.download<float>().to_vector() == std::vector<float>(10'000, 1 + 3 + 5)));

  const Index side = bench.gpu.max_side();
  Texture bins = bench.gpu.output({.name = "bins", .shape = {side}});
  bins.clear();
  bench.program("one.frag", "last_two.vert")
      .draw({.into = bins, .turns = max_turns, .points = 20'000, .blend = Blend::add});
  CHECK(bins.download<float>()[side - 1] == 9'999);
  CHECK(bins.download<float>()[side - 2] == 10'000);
}

GPUDUEL_TEST("draws cover a pass once and each stays within the budget", "[gl][gl-runtime]") {
  const Bench bench;
  const Texture any = bench.gpu.scratch({.name = "any", .shape = {1}});
  for (const Index turns : {Index{1}, Index{77}, max_turns}) {
    Index invocations = 0;
    Index most = 0;
    for (const Draw& draw :
         cut_into_draws({.into = any, .turns = turns, .instances = 3}, {5, 7, 30'001, 999})) {
      const Index size = Index{draw.region.width} * draw.region.height * draw.count;
      invocations += size;
      most = std::max(most, size * turns);
      CHECK(draw.turns == size * turns);
    }
    CHECK(invocations == Index{3} * 30'001 * 999);
    CHECK(most <= turns_per_draw);
  }
}

GPUDUEL_TEST("a long run of passes keeps only a few batches waiting", "[gl][gl-runtime]") {
  const Bench bench;
  Texture sums = bench.gpu.output({.name = "sums", .shape = {64, 64}});
  sums.clear();
  const Program one = bench.program("one.frag");
  const Pass half_a_batch{.into = sums, .turns = turns_per_draw / 2 / sums.size(), .blend = Blend::add};

  // The first try of each wait runs out of time.
  static int tries;
  static PFNGLCLIENTWAITSYNCPROC real;
  tries = 0;
  real = std::exchange(glad_glClientWaitSync, [](GLsync fence, GLbitfield flags, GLuint64) -> GLenum {
    return ++tries % 2 == 1 ? GL_TIMEOUT_EXPIRED : real(fence, flags, GL_TIMEOUT_IGNORED);
  });
  constexpr int batches = 50;
  for (int pass = 0; pass < 2 * batches; ++pass) one.draw(half_a_batch);
  glad_glClientWaitSync = real;

  CHECK(tries / 2 >= batches - static_cast<int>(Backlog::most_batches));
  CHECK(tries / 2 <= batches);
  CHECK(tries % 2 == 0);
  CHECK((sums.download<float>().to_vector() == std::vector<float>(sums.size(), 2 * batches)));
}

GPUDUEL_TEST("a caller's context can be adopted and is put back after another is used", "[gl][gl-runtime]") {
  const Bench callers;
  if (callers.device.info().driver.find("EGL") == std::string::npos)
    testing::skip("OpenGL does not come through EGL here");
  EGLContext before = eglGetCurrentContext();
  const Reduce::Input input{.values = Array<float>{1, 2, 3}};
  CHECK(open("gl").run<Reduce>(input).value == Scalar(6.0F));
  CHECK(eglGetCurrentContext() == before);

  const Backend adopted(testing::registry(), "gl", adopt_current_context(eglGetProcAddress));
  CHECK(adopted.run<Reduce>(input).value == Scalar(6.0F));
}

}  // namespace
}  // namespace gpuduel::gl
