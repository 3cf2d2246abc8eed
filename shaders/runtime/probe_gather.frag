#version 410 core
// Reads READS texels for each that it writes. Neighbouring fragments read neighbouring texels.

uniform usampler2D source;
out uvec4 mixed;

void main() {
  ivec2 texel = ivec2(gl_FragCoord.xy);
  int band = textureSize(source, 0).y / READS;
  mixed = uvec4(0u);
  for (int i = 0; i < READS; ++i) mixed ^= texelFetch(source, texel + ivec2(0, i * band), 0);
}
