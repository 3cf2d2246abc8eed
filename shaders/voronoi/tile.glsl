// The box around the cell centres of a TILE x TILE tile. Rounding keeps order, so its two distances bound every
// cell's rounded distance exactly, and culling needs no safety margin.

#include "voronoi/scene.glsl"

struct Box {
  vec2 low, high;
};

Box box_of(ivec2 tile) { return Box(centre_of(tile * TILE), centre_of(tile * TILE + TILE - 1)); }

float nearest(Box box, vec2 site) { return squared_length(max(max(box.low - site, site - box.high), 0.0)); }
float farthest(Box box, vec2 site) { return squared_length(max(site - box.low, box.high - site)); }
