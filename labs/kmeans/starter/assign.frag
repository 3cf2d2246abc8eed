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
  // TODO: find the centre with the least squared distance, summed in a `precise float`.
}
