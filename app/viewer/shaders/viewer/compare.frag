#version 410 core
// Keeps the fragments whose two values are not identical, for an occlusion query to count.

uniform usampler2D left;
uniform usampler2D right;
uniform int count;
uniform bool are_floats;
out uint differs;

// Any NaN matches any NaN, and -0 matches +0.
uint canonical(uint bits) {
  uint magnitude = bits & 0x7fffffffu;
  if (!are_floats) return bits;
  return magnitude > 0x7f800000u ? 0x7fc00000u : magnitude == 0u ? 0u : bits;
}

void main() {
  ivec2 texel = ivec2(gl_FragCoord.xy);
  if (texel.y * textureSize(left, 0).x + texel.x >= count) discard;
  if (canonical(texelFetch(left, texel, 0).r) == canonical(texelFetch(right, texel, 0).r)) discard;
  differs = 1u;
}
