#version 410 core
// For a query that counts the bodies whose walks go on.

uniform isampler2D cursors;
uniform int count;
out ivec2 unused;

void main() {
  if (texelFetch(cursors, ivec2(gl_FragCoord.xy), 0).x >= count) discard;
  unused = ivec2(0);
}
