// The last pass of a segmented reduction; see gl_backend/primitives/segmented_reduction.hpp.

#include "common/search.glsl"
#include "sparse/entries.glsl"
#include "sparse/four_rows.glsl"

uniform sampler2D totals_0, totals_1, totals_2, totals_3, totals_4, totals_5;

vec4 totals_in(sampler2D totals, uvec4 slots) {
  return vec4(fetch(totals, slots.x).x, fetch(totals, slots.y).x, fetch(totals, slots.z).x, fetch(totals, slots.w).x);
}

// GLSL 4.10 lets no fragment choose its own sampler from an array.
vec4 totals_at(uint level, uvec4 slots) {
  if (level == 0u) return totals_in(totals_0, slots);
  if (level == 1u) return totals_in(totals_1, slots);
  if (level == 2u) return totals_in(totals_2, slots);
  if (level == 3u) return totals_in(totals_3, slots);
  if (level == 4u) return totals_in(totals_4, slots);
  return totals_in(totals_5, slots);
}

// The total of `count` pieces, from 1 to 31, and then of `rest` as one more item.
float total_of_pieces(uint level, uint first_slot, uint count, float rest) {
  vec3 tree = EMPTY_TREE;
  for (uint i = 0u; i <= count; i += 4u) {
    uvec4 items = i + uvec4(0u, 1u, 2u, 3u);
    vec4 pieces = totals_at(level, first_slot + min(items, count - 1u));
    vec4 after_pieces = mix(vec4(IDENTITY), vec4(rest), equal(items, uvec4(count)));
    add_four(tree, i, mix(after_pieces, pieces, lessThan(items, uvec4(count))));
  }
  return total_of(tree);
}

// Each digit of the row's length, in base 32, counts the items of one size that are in no larger piece.
float row_total(uint start, uint end) {
  uint items = end - start;
  float total = total_of_entries(end - items % ITEMS_IN_PIECE, items % ITEMS_IN_PIECE);
  uint first_slot = start;
  for (uint level = 0u; items >= ITEMS_IN_PIECE; ++level) {
    items /= ITEMS_IN_PIECE;
    first_slot = (first_slot + ITEMS_IN_PIECE - 1u) / ITEMS_IN_PIECE;
    uint digit = items % ITEMS_IN_PIECE;
    if (digit > 0u) total = total_of_pieces(level, first_slot + items - digit, digit, total);
  }
  return total;
}

// Of the rows 4 * texel to 4 * texel + 3.
vec4 four_row_totals(uint texel) {
  uvec4 first, end;
  find_four_rows(texel, first, end);
  vec4 totals = vec4(0.0);
  for (int i = 0; i < 4; ++i) {
    totals = vec4(totals.yzw, row_total(first.x, end.x));
    first = first.yzwx;
    end = end.yzwx;
  }
  return totals;
}
