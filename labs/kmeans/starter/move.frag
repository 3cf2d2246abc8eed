#version 410 core
// One coordinate of one centre, moved to the mean of its points.
#include "list.glsl"

uniform sampler2D points;
uniform isampler2D labels;
uniform sampler2D centres;
uniform int n;
uniform int d;
out float moved;

// Some GPUs divide floats only roughly. Through doubles, all of them round as the CPU does.
float mean(float sum, int count) { return float(double(sum) / double(count)); }

void main() {
  int centre = own_index() / d;
  int c = own_index() % d;
  // TODO: add up coordinate c of the points that have this label, and count them.
  moved = at(centres, own_index());
}
