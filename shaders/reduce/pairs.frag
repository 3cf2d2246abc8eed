#version 410 core
// One level of the tree: each fragment combines two neighbours.

#include "common/fold.glsl"
#include "reduce/operation.glsl"

uniform usampler2D source;
out uvec2 partial;

uvec2 leaf_at(uint index) { return leaf(fetch(source, index).xy, index); }

void main() { partial = combine(leaf_at(2u * OWN_INDEX), leaf_at(2u * OWN_INDEX + 1u)); }
