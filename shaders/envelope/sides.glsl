// Which envelope is wanted, and how its values are shown.

#include "envelope/family.glsl"

#define LOWER 0
#define UPPER 1
#define EXTENT 2
#define LEVEL 3

uniform int side;
uniform float unscale;

float shown(float value) {
  precise float scaled = FAMILY == DISTANCE ? unscale * exact_root(value) : value;
  return scaled;
}
