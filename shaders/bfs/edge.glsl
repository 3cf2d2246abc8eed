// A pass of points over the frontier's out-edges. Each node gets `width` points, enough for the longest list.

#include "bfs/claim.glsl"
#include "common/search.glsl"

uniform usampler2D starts;
uniform usampler2D indices;
uniform usampler2D frontier;
uniform isampler2D levels;
uniform uint width;

// Whether this point has an edge, and that leads to an unreached node.
bool find_edge(out uint from, out uint to) {
  uint point = uint(gl_VertexID);
  from = fetch(frontier, point / width).x;
  to = 0u;
  uint entry = word_at(starts, from) + point % width;
  if (entry >= word_at(starts, from + 1u)) return false;
  to = word_at(indices, entry);
  return fetch(levels, to).x < 0;
}
