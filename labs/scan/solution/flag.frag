#version 410 core
// 1 for a value that is kept, and else 0.
#include "list.glsl"

uniform isampler2D values;
uniform int threshold;
out int flag;

void main() {
  int value = at(values, own_index());
  flag = int(value < threshold);  // {{if keep=lt:*}}
  flag = int(value <= threshold);  // {{if keep=le:*}}
  flag = int(value > threshold);  // {{if keep=gt:*}}
  flag = int(value >= threshold);  // {{if keep=ge:*}}
  flag = int(value == threshold);  // {{if keep=eq:*}}
  flag = int(value != threshold);  // {{if keep=ne:*}}
}
