#version 410 core
// Lets an occlusion query count the cells of a band of rows that need another pass.

uniform sampler2D brackets;
out vec4 unused;

void main() {
  vec4 bracket = texelFetch(brackets, ivec2(gl_FragCoord.xy), 0);
  if (bracket.y == bracket.z) discard;
  unused = vec4(0.0);
}
