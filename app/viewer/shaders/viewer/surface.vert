#version 410 core
// A grid as a mesh of squares, one strip for each instance, raised by its heights.

#include "viewer/look.glsl"

uniform ivec2 mesh;
uniform vec2 extent;
uniform float relief;
out vec2 cells;

void main() {
  vec2 across = vec2(gl_VertexID / 2, gl_InstanceID + gl_VertexID % 2) / vec2(mesh);
  cells = across * vec2(textureSize(heights, 0));
  ivec2 corner = ivec2(cells + 0.5);
  float level = level_at(corner) + level_at(corner - 1) + level_at(corner - ivec2(1, 0)) +
                level_at(corner - ivec2(0, 1));
  gl_Position = project(vec3((across - 0.5) * extent, relief * level / 4.0));
}
