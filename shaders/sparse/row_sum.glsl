// Adds a row's products in `reduce`'s pairs, keeping the sums that still wait for their other half on a stack.

#include "common/fold.glsl"

uniform usampler2D starts;
uniform usampler2D indices;
uniform sampler2D values;
uniform sampler2D x;
uniform sampler2D piece_sums;
uniform uint rows;

float stack[32];
int depth = 0;
uint terms = 0u;

// Takes the sum of the next `count` terms, a power of two. Like a binary counter, it adds a pair for each carry.
void push(float sum, uint count) {
  precise float joined = sum;
  terms += count;
  for (uint bit = count; (terms & bit) == 0u; bit *= 2u) joined = stack[--depth] + joined;
  stack[depth++] = joined;
}

float pop_all() {
  precise float sum = 0.0;
  while (depth > 0) sum = stack[--depth] + sum;
  return sum;
}

float product_at(uint entry) {
  precise float product = fetch(x, fetch(indices, entry).x).x;
#if HAS_VALUES
  product *= fetch(values, entry).x;
#endif
  return product;
}

// Pushes the row's whole pieces, which "sparse/piece_sum.frag" has added up. Returns the entry after them.
uint push_pieces(uint start, uint end) {
  const uint piece = uint(PIECE);
  uint entry = start;
  for (; end - entry >= piece; entry += piece) push(fetch(piece_sums, (entry + piece - 1u) / piece).x, piece);
  return entry;
}
