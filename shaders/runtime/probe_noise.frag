#version 410 core
// Words with no pattern that a GPU could compress.

out uvec4 noise;

void main() {
  uvec2 texel = uvec2(gl_FragCoord.xy);
  noise = (texel.y * uint(FOLD) + texel.x) * uvec4(0x9e3779b1u, 0x85ebca6bu, 0xc2b2ae35u, 0x27d4eb2fu);
  noise = (noise ^ noise >> 15) * 0x2c1b3c6du;
}
