#version 410 core
// Whether any block of a row has yet to finish its walk.

uniform usampler2D walks;
out uint any_depth;

void main() {
  any_depth = 0u;
  for (int x = 0; x < textureSize(walks, 0).x; ++x) any_depth |= texelFetch(walks, ivec2(x, int(gl_FragCoord.y)), 0).x;
}
