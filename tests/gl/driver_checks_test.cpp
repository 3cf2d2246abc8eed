// `devices` names a driver that flushes, rounds or blends wrongly.
#include <glad/gl.h>

#include <gpuduel/testing.hpp>

#include <nlohmann/json.hpp>

#include "support/command.hpp"
#include "support/scoped_variable.hpp"

namespace gpuduel::gl {
namespace {

using Names = std::vector<std::string>;
using testing::contains;

/// Runs `devices` with only a `gl` backend. `plant` comes after the opening, which loads OpenGL's functions
/// anew.
std::string devices_with(void (*plant)(), const std::string& options = "") {
  std::ignore = testing::backend("gl");
  BackendInfo faulty = testing::registry().backend("gl");
  faulty.open = [plant, open = faulty.open](const OpenOptions& how) {
    std::shared_ptr<Device> device = open(how);
    plant();
    return device;
  };
  Registry registry;
  registry.add(faulty);
  const testing::Outcome outcome = testing::command("devices" + options, registry);
  std::ignore = testing::registry().open("gl");  // Ends the fault.
  REQUIRE(outcome.code == 0);
  return outcome.out;
}

Names broken_with(void (*plant)()) {
  const nlohmann::json backend = nlohmann::json::parse(devices_with(plant, " --json")).at("backends").back();
  Names names;
  for (const nlohmann::json& broken : backend.at("broken_assumptions")) names.push_back(broken.at("name"));
  return names;
}

/// Makes the driver work out `a * b + c` in floats by this expression instead.
void replace_multiply_add(const char* expression) {
  static PFNGLSHADERSOURCEPROC real;
  static std::string replacement;
  real = glad_glShaderSource;
  replacement = expression;
  glad_glShaderSource = [](GLuint shader, GLsizei, const GLchar* const* texts, const GLint*) {
    constexpr std::string_view right = "a * b + c";
    std::string text = texts[0];
    if (const std::size_t at = text.find(right); at != std::string::npos)
      text.replace(at, right.size(), replacement);
    const char* const changed = text.c_str();
    real(shader, 1, &changed, nullptr);
  };
}

void ignore_blend_equation() {
  glad_glBlendEquation = [](GLenum) {};
}

GPUDUEL_TEST("this driver keeps every assumption, also with rough roots and quotients", "[gl][devices]") {
  CHECK_THAT(devices_with([] {}), !contains("assumption"));
  for (const char* const mode : {"", "low", "high"}) {
    const testing::ScopedVariable rough("GPUDUEL_GL_ARITHMETIC", mode);
    CHECK(broken_with([] {}).empty());
  }
}

GPUDUEL_TEST("devices names each assumption that a driver breaks", "[gl][devices]") {
  // With no `?:` around the sum, inside which NVIDIA's compiler forgets that it is `precise`.
  CHECK(broken_with([] { replace_multiply_add("a * b + c + float(a < 1e-20 && c == 0.0) * 1e-30"); }) ==
        Names{"flushing"});
  // A multiply and add that are fused, and then ones that lose their last bit.
  CHECK(broken_with([] {
          replace_multiply_add("a < 1.0 ? 0.0 : float(double(a) * double(b) + double(c))");
        }) == Names{"rounding"});
  CHECK(broken_with([] { replace_multiply_add("uintBitsToFloat(floatBitsToUint(a * b + c) & ~1u)"); }) ==
        Names{"rounding"});
  CHECK(broken_with(ignore_blend_equation) == Names{"blending"});
  CHECK_THAT(devices_with(ignore_blend_equation), contains("blending: a blended minimum is wrong"));
}

}  // namespace
}  // namespace gpuduel::gl
