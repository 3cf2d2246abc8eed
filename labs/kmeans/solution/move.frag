#version 410 core
// One coordinate of one centre, moved to the mean of its points.
#include "common/exact.glsl"
#include "list.glsl"

uniform sampler2D points;
uniform isampler2D labels;
uniform sampler2D centres;
uniform int n;
uniform int d;
out float moved;

// GLSL's `/` may be wrong in the last bit, even for doubles. This rounds as the CPU does, on every GPU.
float mean(float sum, int count) { return exact_mean(sum, uint(count)); }

void main() {
  int centre = own_index() / d;
  int c = own_index() % d;
  float sum = 0.0;
  int members = 0;
  for (int p = 0; p < n; ++p) {
    if (at(labels, p) != centre) continue;
    sum += at(points, p * d + c);
    ++members;
  }
  moved = members > 0 ? mean(sum, members) : at(centres, own_index());
}
