// A driver that fails, and a context that is somebody else's.
#include <glad/egl.h>
#include <glad/gl.h>

#include <gpuduel/check.hpp>
#include <gpuduel/gl/adopt.hpp>
#include <gpuduel/gpuduel.hpp>
#include <gpuduel/testing.hpp>

#include <future>

#include "support/command.hpp"

namespace gpuduel::gl {
namespace {

using testing::contains;

/// Puts `fake` in the place of one call of an OpenGL function, after letting `calls_before` through.
template <auto& function, class Function = std::remove_reference_t<decltype(function)>>
void spoil_call(int calls_before, std::type_identity_t<Function> fake) {
  static Function real;
  static Function once;
  static int left;
  real = function;
  once = fake;
  left = calls_before;
  function = [](auto... arguments) {
    if (left-- > 0) return real(arguments...);
    function = real;
    return once(arguments...);
  };
}

/// Calls `plant` when the variant `gl/faulty` is first prepared. Opening a context would undo it.
Registry with_fault(const std::string& algorithm, void (*plant)()) {
  std::ignore = testing::backend("gl");
  Registry registry = testing::registry();
  Variant variant = registry.variant(algorithm, "gl/textbook");
  variant.name = "faulty";
  variant.prepare = [pending = std::make_shared<void (*)()>(plant), prepare = variant.prepare](
                        Workspace& workspace, const std::any& shapes) {
    if (const auto once = std::exchange(*pending, nullptr)) once();
    return prepare(workspace, shapes);
  };
  registry.add(variant);
  return registry;
}

void check_fault(const std::string& algorithm, void (*plant)(), const std::string& cause) {
  const testing::Outcome run =
      testing::command("run " + algorithm + " --size 64 --on gl/faulty", with_fault(algorithm, plant));
  CHECK(run.code == 3);
  CHECK(run.out.empty());
  CHECK_THAT(run.err, contains(cause));

  // At the second size the same variant works again.
  const testing::Outcome compared =
      testing::command("compare " + algorithm + " --sizes 64,65 --budget 0 --on gl/faulty,cuda-sim",
                       with_fault(algorithm, plant));
  CHECK(compared.code == 3);
  CHECK_THAT(compared.out, contains(cause) && contains("3 equal to the reference"));
}

GPUDUEL_TEST("a dropped draw is an error", "[gl][faults]") {
  // Nothing else would show it: the two textures hold the field of earlier steps.
  check_fault(
      "heat", [] { spoil_call<glad_glDrawArraysInstanced>(3, [](GLenum, GLint, GLsizei, GLsizei) {}); },
      "a draw was dropped");
  check_fault(
      "histogram", [] { spoil_call<glad_glDrawArrays>(0, [](GLenum, GLint, GLsizei) {}); },
      "a draw was dropped");
}

GPUDUEL_TEST("OpenGL out of memory is an error", "[gl][faults]") {
  check_fault(
      "reduce", [] { spoil_call<glad_glGetError>(1, []() -> GLenum { return GL_OUT_OF_MEMORY; }); },
      "out of memory");
}

GPUDUEL_TEST("a lost context is an error", "[gl][faults]") {
  const auto reset_in_compute = [] {
    spoil_call<glad_glGetGraphicsResetStatusARB>(2, []() -> GLenum { return GL_UNKNOWN_CONTEXT_RESET_ARB; });
  };
  check_fault("reduce", reset_in_compute, "the context was lost");

  const Backend lost = with_fault("reduce", reset_in_compute).open("gl");
  const Reduce::Input input{.values = Array<float>{1, 2, 3}};
  CHECK_THROWS_AS(lost.run<Reduce>(input, "faulty"), DeviceError);
  CHECK_THROWS_WITH(lost.run<Reduce>(input), contains("open the backend again"));
}

/// A context that is current and not gpuduel's to change, with a backend that has adopted it.
struct Callers {
  static Backend open_through_egl() {
    const DeviceInfo& info = testing::backend("gl").device().info();
    if (info.driver.find("EGL") == std::string::npos) testing::skip("OpenGL does not come through EGL here");
    return open("gl", {.device = info.name});
  }

  Backend own = open_through_egl();
  Device::Scope scope{own.device()};
  Backend adopted{testing::registry(), "gl", adopt_current_context(eglGetProcAddress)};
};

/// Sets what would spoil passes and transfers.
void set_awkward_state() {
  GLuint sampler = 0;
  GLuint buffer = 0;
  GLuint texture = 0;
  glGenSamplers(1, &sampler);
  for (GLuint unit = 0; unit < 4; ++unit) glBindSampler(unit, sampler);
  glGenBuffers(1, &buffer);
  for (const GLenum target : {GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER}) glBindBuffer(target, buffer);
  glGenTextures(1, &texture);
  glActiveTexture(GL_TEXTURE1);
  glBindTexture(GL_TEXTURE_2D, texture);
  for (const GLenum name :
       {GL_BLEND, GL_CULL_FACE, GL_RASTERIZER_DISCARD, GL_CLIP_DISTANCE0, GL_PROGRAM_POINT_SIZE})
    glEnable(name);
  for (const GLenum name : {GL_PACK_SWAP_BYTES, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_IMAGES})
    glPixelStorei(name, 1);
  glCullFace(GL_FRONT_AND_BACK);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  glColorMask(GL_TRUE, GL_FALSE, GL_TRUE, GL_FALSE);
  glClampColor(GL_CLAMP_READ_COLOR, GL_TRUE);
  glDepthMask(GL_FALSE);
  glDepthFunc(GL_EQUAL);
  glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
  glPointSize(3);
  glViewport(1, 2, 3, 4);
  glScissor(5, 6, 7, 8);
}

/// Asks for every number that OpenGL's older state has, so as not to share the runtime's list of them.
std::map<GLenum, std::array<GLint, 4>> whole_state() {
  std::map<GLenum, std::array<GLint, 4>> state;
  for (const auto& [first, last] : {std::pair(0x0b00, 0x0e00), {0x3000, 0x3008}, {0x8000, 0x8e28}}) {
    for (int name = first; name < last; ++name) {
      std::array<GLint, 256> values{};
      glGetIntegerv(name, values.data());
      if (glGetError() == GL_NO_ERROR) state[name] = {values[0], values[1], values[2], values[3]};
    }
  }
  state.erase(0x8166);  // HP_occlusion_test's "was anything drawn?", which is no setting.
  return state;
}

GPUDUEL_TEST("an adopted context's state neither counts nor changes", "[gl][hosting]") {
  const Callers callers;
  set_awkward_state();
  const auto before = whole_state();
  REQUIRE(before.size() > 150);
  for (const std::string name : {"heat", "histogram", "voronoi", "compact", "summed-area"}) {
    const Algorithm& algorithm = *testing::registry().algorithm(name);
    const std::any input = algorithm.make_input({.size = "20", .pattern = algorithm.presets.quick.pattern});
    for (const Variant& variant : testing::registry().variants(name)) {
      if (variant.backend != "gl") continue;
      INFO(name << ' ' << variant.name);
      CHECK(Checker(algorithm, input).check(callers.adopted.run(name, input, variant.name)).ok());
    }
  }
  for (const auto& [name, values] : whole_state()) {
    if (values != before.at(name)) FAIL_CHECK("the state 0x" << std::hex << name << " has changed");
  }
}

GPUDUEL_TEST("an adopted context is refused while it is not fit to use", "[gl][hosting]") {
  const Callers callers;
  const auto sum = [&] { return callers.adopted.run<Reduce>({.values = Array<float>{1, 2, 3}}).value; };
  CHECK_THROWS_WITH(std::async(std::launch::async, sum).get(), contains("not the current one"));
  {
    const Device::Scope another(testing::backend("gl").device());
    CHECK_THROWS_WITH(sum(), contains("not the current one"));
  }
  glEnable(0);
  CHECK_THROWS_WITH(sum(), contains("unread error 0x500"));

  GLuint nothing_seen = 0;
  glGenQueries(1, &nothing_seen);
  glBeginQuery(GL_SAMPLES_PASSED, nothing_seen);
  CHECK_THROWS_WITH(sum(), contains("in a counting query"));
  glEndQuery(GL_SAMPLES_PASSED);

  // This cannot be asked about, and makes the driver itself drop every draw.
  glBeginConditionalRender(nothing_seen, GL_QUERY_WAIT);
  CHECK_THROWS_WITH(sum(), contains("a draw was dropped"));
  glEndConditionalRender();
  CHECK(sum() == Scalar(6.0F));
}

}  // namespace
}  // namespace gpuduel::gl
