// The operations of a scan. Textures hold values as bits. A shader lifts those to partial results, which for a
// min or a max are winning keys, combines them, and lowers what it writes.

#include "common/value.glsl"

#if SUMS == 1
uint identity() { return 0u; }
uint lift(uint bits) { return bits; }
uint lower(uint partial) { return partial; }

uint combine(uint a, uint b) {
  if (TYPE != F32) return a + b;
  precise float sum = uintBitsToFloat(a) + uintBitsToFloat(b);
  return floatBitsToUint(sum);
}
#else
uniform bool largest;

uint lift(uint bits) { return winning_key(bits, largest); }
uint identity() { return TYPE == F32 ? lift(largest ? 0xff800000u : 0x7f800000u) : 0xffffffffu; }
uint combine(uint a, uint b) { return min(a, b); }

uint lower(uint partial) {
  uint key = largest ? ~partial : partial;
  if (TYPE != F32) return TYPE == I32 ? key ^ SIGN_BIT : key;
  if (partial == 0u) return ~SIGN_BIT;  // A NaN.
  return key >= SIGN_BIT ? key - SIGN_BIT : (SIGN_BIT - key) | SIGN_BIT;
}
#endif

uvec4 lift(uvec4 texel) { return uvec4(lift(texel.x), lift(texel.y), lift(texel.z), lift(texel.w)); }
uint combine_pairs(uvec4 parts) { return combine(combine(parts.x, parts.y), combine(parts.z, parts.w)); }
uint total_of(uvec4 texel) { return combine_pairs(lift(texel)); }
