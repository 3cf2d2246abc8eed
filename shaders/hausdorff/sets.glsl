// One direction: from each of `points` to the nearest of `targets`. Squared distances travel as their bits.

#include "common/point.glsl"

uniform sampler2D points;
uniform sampler2D targets;
uniform uint first_target;
uniform uint end_target;

float squared_to(Point point, uint target) { return squared_length(point - fetch_point(targets, target)); }
