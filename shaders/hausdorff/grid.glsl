// A square grid over the box of both sets.

uniform vec2 corner;
uniform vec2 cells_per_unit;
uniform int side;

ivec2 cell_of(vec2 point) { return clamp(ivec2((point - corner) * cells_per_unit), 0, side - 1); }
