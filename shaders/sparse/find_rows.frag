#version 410 core
// Finds the row of every `piece`-th entry. The level above has every 32nd of those, which narrows the search.

#include "common/search.glsl"

uniform usampler2D starts;
uniform usampler2D rows_above;
uniform uint piece;
uniform uint slots;
uniform uint slots_above;
uniform uint rows;
out uint row;

void main() {
  uint slot = min(OWN_INDEX, slots - 1u);
  uint above = slot / 32u;
  uint lowest = above < slots_above ? fetch(rows_above, above).x : 0u;
  uint highest = above + 1u < slots_above ? fetch(rows_above, above + 1u).x : rows - 1u;
  row = first_above(starts, slot * piece, lowest + 1u, highest + 1u) - 1u;
}
