// The operations of a reduction. A partial result is a float's bits, a 64-bit sum, or a winning key above its
// index, so that a tie goes to the lowest index. The first pass, with FIRST, reads values instead of partials.

#include "common/value.glsl"

#define FLOAT_SUM 0
#define INTEGER_SUM 1
#define PRODUCT 2
#define LEAST 3
#define GREATEST 4

uniform uint count;

#if OP == FLOAT_SUM || OP == PRODUCT
const uvec2 IDENTITY = uvec2(OP == PRODUCT ? 0x3f800000u : 0u, 0u);

uvec2 lift(uint bits, uint index) { return uvec2(floatBitsToUint(to_float(bits)), 0u); }

uvec2 combine(uvec2 a, uvec2 b) {
  vec2 pair = uintBitsToFloat(uvec2(a.x, b.x));
  precise float result = OP == PRODUCT ? pair.x * pair.y : pair.x + pair.y;
  return uvec2(floatBitsToUint(result), 0u);
}
#elif OP == INTEGER_SUM
const uvec2 IDENTITY = uvec2(0u);

uvec2 lift(uint bits, uint index) { return uvec2(bits, TYPE == I32 ? uint(int(bits) >> 31) : 0u); }

uvec2 combine(uvec2 a, uvec2 b) {
  uint carry;
  uint low = uaddCarry(a.x, b.x, carry);
  return uvec2(low, a.y + b.y + carry);
}
#else
const uvec2 IDENTITY = uvec2(0xffffffffu);

uvec2 lift(uint bits, uint index) { return uvec2(index, winning_key(bits, OP == GREATEST)); }

// `a` always comes from lower indices.
uvec2 combine(uvec2 a, uvec2 b) { return a.y <= b.y ? a : b; }
#endif

// A leaf of the tree, which is padded with the identity.
uvec2 leaf(uvec2 words, uint index) {
  if (index >= count) return IDENTITY;
  return FIRST == 1 ? lift(words.x, index) : words;
}
