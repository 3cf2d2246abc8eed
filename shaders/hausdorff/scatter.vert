#version 410 core
// Drops each target into its cell. Of several, the last one stays.

#include "common/scatter.glsl"
#include "hausdorff/grid.glsl"
#include "hausdorff/sets.glsl"

flat out vec4 target;

void main() {
  target = fetch(targets, uint(gl_VertexID));
  gl_Position = position_of(texel_of_cell(cell_of(Point(target))), ivec2(side * layers_across));
}
