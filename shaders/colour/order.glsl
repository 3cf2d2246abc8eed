// The order in which the serial method visits the nodes.

#include "common/philox.glsl"

uniform uvec2 seed;
uniform bool by_degree;

// Lower keys come first, and ties go to the lower node.
uvec2 key_of(uint node, uint degree) { return uvec2(by_degree ? ~degree : 0u, philox(uvec4(node, 0u, 0u, 0u), seed).x); }

bool comes_before(uint a, uvec2 key_a, uint b, uvec2 key_b) {
  if (key_a.x != key_b.x) return key_a.x < key_b.x;
  return key_a.y != key_b.y ? key_a.y < key_b.y : a < b;
}
