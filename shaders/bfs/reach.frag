#version 410 core
// Gives the nodes that were just found their level, which the search could not do while it read the levels. All
// other fragments are discarded, so a query counts these.

uniform isampler2D found_at;
uniform int level;
out int own_level;

void main() {
  if (texelFetch(found_at, ivec2(gl_FragCoord.xy), 0).x != level) discard;
  own_level = level;
}
