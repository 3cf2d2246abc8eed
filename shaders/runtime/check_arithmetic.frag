#version 410 core
// One of the computations with which gl_backend/runtime/driver_checks.cpp tries a driver.

#include "common/exact.glsl"

#define MULTIPLY_ADD 0u
#define MULTIPLY_ADD_DOUBLES 1u
#define FROM_INTEGER 2u
#define ROOT 3u
#define MEAN 4u

// The bits of three floats, and the operation.
uniform usampler2D operands;
out float result;

void main() {
  uvec4 words = texelFetch(operands, ivec2(0), 0);
  float a = uintBitsToFloat(words.x), b = uintBitsToFloat(words.y), c = uintBitsToFloat(words.z);
  precise float in_floats = a * b + c;
  precise double in_doubles = double(a) * double(b) + double(c);
  switch (words.w) {
    case MULTIPLY_ADD: result = in_floats; break;
    case MULTIPLY_ADD_DOUBLES: result = float(in_doubles); break;
    case FROM_INTEGER: result = float(uint(a) + uint(b)); break;
    case ROOT: result = exact_root(a); break;
    case MEAN: result = exact_mean(a, uint(b)); break;
    default: result = a;
  }
}
