#version 410 core
// From a group of 16 values, keeps one that lies strictly between lo and hi. If there is none, it writes lo.
#include "list.glsl"

const int group = 16;

uniform sampler2D values;
uniform int n;
uniform float lo;
uniform float hi;
uniform int start;  // A random place in the group, from which to look round it.
out float picked;

void main() {
  int first = group * own_index();
  picked = lo;
  for (int j = 0; j < group && picked == lo; ++j) {
    int i = first + (start + j) % group;
    float value = at(values, i);
    if (i < n && lo < value && value < hi) picked = value;
  }
}
