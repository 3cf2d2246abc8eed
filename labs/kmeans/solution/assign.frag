#version 410 core
// The nearest centre to one point. Coordinate c of point p is at index p * d + c, and likewise for centres.
#include "list.glsl"

uniform sampler2D points;
uniform sampler2D centres;
uniform int d;
uniform int k;
out int label;

void main() {
  int p = own_index();
  label = 0;
  float least = 0.0;
  for (int centre = 0; centre < k; ++centre) {
    precise float squared = 0.0;
    for (int c = 0; c < d; ++c) {
      float apart = at(points, p * d + c) - at(centres, centre * d + c);
      squared += apart * apart;
    }
    if (centre == 0 || squared < least) {
      least = squared;
      label = centre;
    }
  }
}
