#include "bfs/claim.glsl"
#include "sparse/entries.glsl"

uniform isampler2D levels;

// Any reached in-neighbour of an unreached node is in the frontier.
float term_of(uint node) { return fetch(levels, node).x >= 0 ? claim_by(node) : NO_CLAIM; }
