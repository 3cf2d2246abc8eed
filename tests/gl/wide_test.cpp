#include <gpuduel/gl.hpp>
#include <gpuduel/testing.hpp>

#include "core/assumptions.hpp"
#include "support/command.hpp"

namespace gpuduel::gl {
namespace {

using testing::contains;

const ShaderFiles& wide_test_shaders() {
  static const ShaderFiles files{
      {"places.frag", R"(#version 410 core
#define PAIR uvec2
layout(location = 0) out PAIR /* x and y */ places[2];
layout(location = 2) precise out vec2 centre;
layout(location = 3) out int has_no_target;
ivec2 texel = ivec2(gl_FragCoord.xy);
void main() {
  int sum = texel.x + texel.y, buffer = 3;
  if (sum % buffer == 0) discard; else centre = gl_FragCoord.xy;
  places[0] = uvec2(texel);
  places[1] = uvec2(texel.yx);
  has_no_target = 1;
})"},
      {"last_instance.frag", R"(#version 410 core
flat in int instance;
out float last;
void main() { if (instance > int(gl_FragCoord.x)) discard; last = float(instance); })"},
      {"slope.frag", "#version 410 core\nout float slope;\nvoid main() { slope = dFdx(gl_FragCoord.x); }\n"},
      {"discards_inside.frag", R"(#version 410 core
out float one;
float checked() { if (gl_FragCoord.x > 1.0) discard; return 1.0; }
void main() { one = checked(); })"},
      {"misspelt.frag", "#version 410 core\nout float one;\nvoid main() { one = uno; }\n"}};
  return files;
}

struct OpenedWorkspace {
  explicit OpenedWorkspace(const char* backend) : device(testing::backend(backend).device()) {}

  Program program(const char* fragment) const {
    return gpu.program({.fragment = fragment, .files = &wide_test_shaders()});
  }

  Device& device;
  Device::Scope scope{device};
  std::unique_ptr<gpuduel::Workspace> owned = device.make_workspace();
  Workspace& gpu = dynamic_cast<Workspace&>(*owned);
};

GPUDUEL_TEST("a dispatch writes the texels that a draw does, and no others", "[gl-wide]") {
  const auto drawn_on = [](const char* backend) {
    const OpenedWorkspace opened(backend);
    Texture places = opened.gpu.output(
        {.name = "places", .type = ElementType::u32, .shape = {2 * 19, 2 * 37}, .packing = {2, 2}});
    Texture centres = opened.gpu.output({.name = "centres", .shape = {19, 2 * 37}, .packing = rg});
    places.clear();
    centres.fill(-1);
    opened.program("places.frag").draw({.into = {places, centres}, .region = Region{3, 1, 33, 17}});
    return std::pair(places.download<std::uint32_t>().to_vector(), centres.download<float>().to_vector());
  };
  const auto dispatched = drawn_on("gl-wide");
  CHECK((dispatched == drawn_on("gl")));
  const auto x_at = [&](int x, int y) { return dispatched.second[2 * (37 * y + x)]; };
  CHECK(x_at(35, 17) == 35.5F);
  CHECK(x_at(35, 16) == -1);  // Discarded.
  CHECK(x_at(36, 17) == -1);  // Outside the region.
}

GPUDUEL_TEST("a dispatch's instances come in order", "[gl-wide]") {
  const OpenedWorkspace wide("gl-wide");
  const Texture last = wide.gpu.output({.name = "last", .shape = {5}});
  wide.program("last_instance.frag").draw({.into = last, .instances = 3});
  CHECK(last.download<float>().to_vector() == std::vector<float>{0, 1, 2, 2, 2});
}

GPUDUEL_TEST("gl-wide declines a pass that needs more than shading, and says what", "[gl-wide]") {
  const OpenedWorkspace wide("gl-wide");
  const Texture target = wide.gpu.output({.name = "target", .shape = {1, 5}});
  const Texture depths = wide.gpu.depth_buffer("depths", {1, 5});
  const Program plain = wide.program("last_instance.frag");
  CHECK_THROWS_AS(plain.draw({.into = target, .blend = Blend::add}), Unsupported);
  CHECK_THROWS_WITH(plain.draw({.into = target, .blend = Blend::min}), contains("needs blending"));
  CHECK_THROWS_WITH(plain.draw({.into = target, .depth = DepthTest{depths}}), contains("needs a depth test"));
  CHECK_THROWS_WITH(plain.count({.into = target}), contains("last_instance.frag needs a query"));
  CHECK_THROWS_WITH(plain.draw({.into = target, .points = 1}), contains("needs scatter"));
  CHECK_THROWS_WITH(plain.capture({.into = target, .points = 1}), contains("needs scatter"));
  for (const char* const fragment : {"slope.frag", "discards_inside.frag"}) {
    const Program program = wide.program(fragment);
    CHECK_THROWS_WITH(program.draw({.into = target}), contains("needs the rasteriser"));
  }
  CHECK_THROWS_WITH(plain.draw({.into = target, .textures = {{"own", target}}}), contains("also samples it"));
  CHECK_THROWS_WITH(wide.program("misspelt.frag"), contains("3 | void main() { one = uno; }"));
}

GPUDUEL_TEST("dispatches flush subnormals and round as draws do", "[gl-wide]") {
  for (const auto& broken :
       dynamic_cast<ChecksAssumptions&>(testing::backend("gl-wide").device()).broken_assumptions())
    FAIL_CHECK(broken.detail);
  CHECK(testing::command("compare heat --on gl-wide --size 9 --pattern tiny --budget 0").code == 0);
}

GPUDUEL_TEST("the commands take gl-wide like any backend", "[gl-wide]") {
  std::ignore = testing::backend("gl-wide");
  const testing::Outcome both =
      testing::command("compare heat --on gl-wide,gl-wide/textbook --size 9 --budget 0");
  CHECK(both.code == 0);
  CHECK_THAT(both.out, contains("gl-wide/tuned") && contains("gl-wide/textbook") && contains("2 equal"));

  const testing::Outcome declined = testing::command("run histogram --on gl-wide/textbook --size 9");
  CHECK(declined.code == 2);
  CHECK_THAT(declined.err, contains("needs scatter, which gl-wide lacks"));
  testing::check_refusal("run heat --on gl-wide/other", "choose from gl-wide/textbook, ");
}

}  // namespace
}  // namespace gpuduel::gl
