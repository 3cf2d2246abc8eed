#version 410 core
// Finishes four rows, from their pieces and the entries after those.

#include "sparse/row_total.glsl"
#include "spmv/terms.glsl"

out vec4 sums;

void main() { sums = four_row_totals(OWN_INDEX); }
