// A place is a key in x and its position in y. A segment is a start in x and an end in y.

#include "common/fold.glsl"

bool precedes(uvec2 a, uvec2 b) { return a.x < b.x || (a.x == b.x && a.y < b.y); }
