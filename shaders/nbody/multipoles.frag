#version 410 core
// The series of the slots at one depth: from those below them, and from the few bodies that those leave out.

#include "nbody/nodes.glsl"
#include "nbody/series.glsl"

uniform sampler2D sorted;
uniform sampler2D discs;
uniform isampler2D holders;
uniform sampler2DArray below;
uniform int depth;
layout(location = 0) out vec4 series[PLANES];

vec2 sum[2 * PLANES];
vec3 disc;

void add_bodies(int first, int end) {
  for (int i = first; i < end; ++i) {
    vec3 body = fetch(sorted, uint(i)).xyz;
    vec2 offset = (body.xy - disc.xy) / disc.z;
    vec2 term = vec2(body.z, 0.0);
    for (int k = 0; k < TERMS; ++k) {
      sum[k] += term;
      term = times(term, offset);
    }
  }
}

// Moves a child's series to this disc, which loses nothing. Pascal's triangle gives the binomials.
void add_child(int slot, vec3 childs_disc) {
  vec2 child[2 * PLANES];
  float ratio = childs_disc.z / disc.z;
  float power = 1.0;
  for (int plane = 0; plane < PLANES; ++plane) {
    vec4 terms = two_terms(below, slot, plane);
    child[2 * plane] = terms.xy * power;
    child[2 * plane + 1] = terms.zw * (power * ratio);
    power *= ratio * ratio;
  }
  vec2 shift = (childs_disc.xy - disc.xy) / disc.z;
  for (int row = 1; row < TERMS; ++row) {
    for (int k = TERMS - 1; k > 0; --k) {
      if (k >= row) child[k] += times(child[k - 1], shift);
    }
  }
  for (int k = 0; k < TERMS; ++k) sum[k] += child[k];
}

void main() {
  ivec4 holder = fetch(holders, OWN_INDEX);
  if (holder.w != depth) {
    discard;
  } else {
    for (int k = 0; k < 2 * PLANES; ++k) sum[k] = vec2(0.0);
    disc = fetch(discs, uint(holder.x)).xyz;
    Node own = node_at(holder.x);
    int next = own.first;
    for (int side = 0; side < 2; ++side) {
      int slot = side == 0 ? holder.y : holder.z;
      if (slot == NO_SLOT) continue;
      int index = fetch(holders, uint(slot)).x;
      Node child = node_at(index);
      add_bodies(next, child.first);
      add_child(slot, fetch(discs, uint(index)).xyz);
      next = child.last + 1;
    }
    add_bodies(next, own.last + 1);
    for (int plane = 0; plane < PLANES; ++plane) series[plane] = vec4(sum[2 * plane], sum[2 * plane + 1]);
  }
}
