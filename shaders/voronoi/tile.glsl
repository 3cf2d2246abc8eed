// The box around the cell centres of a tile. Rounding keeps order, so its two distances bound every
// cell's rounded distance exactly, and culling needs no safety margin.

#include "voronoi/scene.glsl"

uniform uint site_count;
uniform int masks_per_tile;
uniform ivec2 tile_size;
// Whatever their shape, the tiles are stored one after another, in rows of this many.
uniform int stored_across;

int tiles_across() { return (size.x + tile_size.x - 1) / tile_size.x; }

ivec2 refolded(ivec2 place, int old_width, int new_width) {
  int number = place.y * old_width + place.x;
  return ivec2(number % new_width, number / new_width);
}

ivec2 stored_tile_of(ivec2 cell) { return refolded(cell / tile_size, tiles_across(), stored_across); }

struct Box {
  vec2 low, high;
};

Box box_of(ivec2 stored_tile) {
  ivec2 first_cell = refolded(stored_tile, stored_across, tiles_across()) * tile_size;
  return Box(centre_of(first_cell), centre_of(first_cell + tile_size - 1));
}

float squared_to_nearest(Box box, vec2 site) { return squared_length(max(max(box.low - site, site - box.high), 0.0)); }
float squared_to_farthest(Box box, vec2 site) { return squared_length(max(site - box.low, box.high - site)); }
