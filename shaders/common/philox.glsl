// Philox4x32-10: random bits as a pure function of a counter and a key. common/numerics/philox.hpp is the twin.

void philox_round(inout uvec4 counter, inout uvec2 key) {
  uvec2 high, low;
  umulExtended(counter.xz, uvec2(0xd2511f53u, 0xcd9e8d57u), high, low);
  counter = uvec4(high.y ^ counter.y ^ key.x, low.y, high.x ^ counter.w ^ key.y, low.x);
  key += uvec2(0x9e3779b9u, 0xbb67ae85u);
}

// Written out, because GLSL has no way to ask for a loop to be unrolled.
void five_rounds(inout uvec4 counter, inout uvec2 key) {
  philox_round(counter, key);
  philox_round(counter, key);
  philox_round(counter, key);
  philox_round(counter, key);
  philox_round(counter, key);
}

uvec4 philox(uvec4 counter, uvec2 key) {
  five_rounds(counter, key);
  five_rounds(counter, key);
  return counter;
}

// In [0, 1), with no rounding.
vec4 fractions_of(uvec4 words) { return vec4(words >> 8) * (1.0 / 16777216.0); }
