#version 410 core
// Where each bucket starts, and then the length of the list.

#include "common/search.glsl"

uniform usampler2D scanned_table;
uniform uint chunks;
out uint start;

void main() { start = word_at(scanned_table, min(OWN_INDEX, uint(BUCKETS)) * chunks); }
