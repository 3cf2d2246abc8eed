#version 410 core
// The mean of each theta, from every slot's total.

#include "common/fold.glsl"

uniform usampler2D totals;
uniform uint rows;
uniform uint slots;
uniform uint draws;
out uvec2 mean;

void main() {
  double total = 0.0lf;
  for (uint slot = 0u; slot < slots; ++slot) total += packDouble2x32(fetch(totals, slot * rows + OWN_INDEX).xy);
  mean = unpackDouble2x32(total / double(draws));
}
