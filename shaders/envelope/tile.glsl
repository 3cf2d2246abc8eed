// What a function can be within a TILE x TILE tile of cells. Rounding keeps order, so these bounds hold for the
// rounded values too, and culling needs no safety margin.

#include "envelope/sides.glsl"

uniform sampler2D xs;
uniform sampler2D ys;
uniform ivec2 size;
// Cells and tiles are counted from this row of the grid.
uniform int first_row;

// The functions of this pass. There may be too many for the loops of one.
uniform uint first_function;
uniform uint end_function;

vec2 centre_of(ivec2 cell) {
  cell = min(cell + ivec2(0, first_row), size - 1);
  return vec2(fetch(xs, uint(cell.x)).r, fetch(ys, uint(cell.y)).r);
}

// The lowest and the highest corner.
vec4 corners_of(ivec2 tile) { return vec4(centre_of(tile * TILE), centre_of(tile * TILE + TILE - 1)); }

// The least and the greatest value: each is that at one place of the tile.
vec2 range_in(vec4 corners, vec4 function) {
  vec2 low = corners.xy, high = corners.zw;
#if FAMILY == DISTANCE
  vec2 least_at = clamp(function.xy, low, high);
  precise vec2 from_low = function.xy - low;
  precise vec2 to_high = high - function.xy;
  vec2 greatest_at = mix(high, low, greaterThan(from_low, to_high));
#else
  bvec2 falls = lessThan(function.xy, vec2(0.0));
  vec2 least_at = mix(low, high, falls);
  vec2 greatest_at = mix(high, low, falls);
#endif
  return vec2(value_at(least_at, function), value_at(greatest_at, function));
}
