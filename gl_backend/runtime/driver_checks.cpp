#include "runtime/driver_checks.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include <fmt/format.h>

namespace gpuduel::gl {
namespace {

/// As in shaders/runtime/check_arithmetic.frag.
enum class Operation : std::uint32_t {
  multiply_add,
  multiply_add_doubles,
  from_integer,
  root,
  mean,
  pass_on
};

struct DriverCheck {
  const char* assumption;
  /// What a wrong value means.
  const char* fault;
  Operation operation;
  float a;
  float b;
  float c;
  float expected;
  /// With blending, the result is drawn over this.
  Blend blend = Blend::replace;
  float under = 0;
};

using enum Operation;

/// One unit in the last place of 1.
constexpr float ulp = 0x1p-23F;

constexpr DriverCheck driver_checks[] = {
    {"flushing", "a subnormal product is kept", multiply_add, 0x1p-100F, 0x1p-30F, 0, 0},
    {"flushing", "a subnormal sum is kept", multiply_add, 0x1.8p-126F, 1, -0x1p-126F, 0},
    {"flushing", "a subnormal factor counts", multiply_add, 0x1p-130F, 0x1p100F, 0, 0},
    {"rounding", "a sum is not rounded to nearest", multiply_add, 1, 1, 0.75F * ulp, 1 + ulp},
    {"rounding", "a tie is not rounded to even", multiply_add, 1, 1, 0.5F * ulp, 1},
    {"rounding", "a product is not rounded to nearest", multiply_add, 1.75F, 1 + ulp, 0, 1.75F + 2 * ulp},
    {"rounding", "a `precise` multiply and add are fused", multiply_add, 1 + ulp, 1 - ulp, -1, 0},
    {"rounding", "doubles have too few bits", multiply_add_doubles, 1 + ulp, 1 - ulp, -1, -ulp * ulp},
    {"rounding", "a double is not rounded to the nearest float", multiply_add_doubles, 1, 1, 0.75F * ulp,
     1 + ulp},
    {"rounding", "a double's tie is not rounded to even", multiply_add_doubles, 1, 1, 0.5F * ulp, 1},
    {"rounding", "an integer is not rounded to the nearest float", from_integer, 0x1p25F, 3, 0, 0x1p25F + 4},
    {"rounding", "a root is too rough to correct", root, 1 + ulp, 0, 0, 1},
    {"rounding", "a root is too rough to correct", root, 4 - 2 * ulp, 0, 0, 2 - ulp},
    {"rounding", "a quotient is too rough to correct", mean, 1, 3, 0, 0x1.555556p-2F},
    {"blending", "a blended sum loses bits", pass_on, 1, 0, 0, 0x1p24F - 1, Blend::add, 0x1p24F - 2},
    {"blending", "a blended sum is wrong", pass_on, -2 - 2 * ulp, 0, 0, -1 - 2 * ulp, Blend::add, 1},
    {"blending", "a blended minimum is wrong", pass_on, -1 - ulp, 0, 0, -1 - ulp, Blend::min, 3e38F},
    {"blending", "a blended minimum is wrong", pass_on, 3, 0, 0, 2 + 2 * ulp, Blend::min, 2 + 2 * ulp}};

std::uint32_t bits_of(float value) { return std::bit_cast<std::uint32_t>(value); }

}  // namespace

std::vector<BrokenAssumption> check_driver(Workspace& gpu, bool can_blend) {
  // The operands travel as bits in a texture, so that no compiler can work the results out beforehand.
  Texture operands = gpu.input({.name = "operands", .type = ElementType::u32, .shape = {4}, .packing = rgba});
  Texture result = gpu.output({.name = "result", .shape = {1}});
  const Program program = gpu.program("runtime/check_arithmetic.frag");

  std::vector<BrokenAssumption> broken;
  for (const DriverCheck& check : driver_checks) {
    if (check.blend != Blend::replace && !can_blend) continue;
    if (std::ranges::find(broken, check.assumption, &BrokenAssumption::name) != broken.end()) continue;
    operands.upload(Array<std::uint32_t>{bits_of(check.a), bits_of(check.b), bits_of(check.c),
                                         static_cast<std::uint32_t>(check.operation)});
    result.fill(check.under);
    program.draw({.into = result, .textures = {{"operands", operands}}, .blend = check.blend});
    const float got = result.download<float>()[0];
    if (bits_of(got) != bits_of(check.expected))
      broken.push_back(
          {check.assumption, fmt::format("{}: got {}, not {}", check.fault, got, check.expected)});
  }
  gpu.finish();
  return broken;
}

}  // namespace gpuduel::gl
