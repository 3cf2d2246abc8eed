#version 410 core
// Drops each target into its cell. Of several, the last one stays.

#include "common/scatter.glsl"
#include "hausdorff/grid.glsl"
#include "hausdorff/sets.glsl"

flat out vec2 target;

void main() {
  target = fetch(targets, uint(gl_VertexID)).xy;
  gl_Position = position_of(cell_of(target), ivec2(side));
}
