// Reduces up to 32 neighbouring entries, which lie four to a texel.

#include "common/fold.glsl"
#include "sparse/tree.glsl"

uniform usampler2D indices;
uniform sampler2D values;

// Each algorithm defines what an entry in this column brings. With HAS_VALUES, that is multiplied by its value.
float term_of(uint column);

// The texel that was read last. The next four entries, even of the next row, mostly begin in it.
uint held_texel = 0xffffffffu;
uvec4 held_columns = uvec4(0u);
uvec4 held_values = uvec4(0u);

void hold(uint texel) {
  if (texel == held_texel) return;
  held_texel = texel;
  held_columns = fetch(indices, texel);
#if HAS_VALUES
  held_values = floatBitsToUint(fetch(values, texel));
#endif
}

// The four words from `first` on, out of its texel and the next.
uvec4 four_from(uint first, uvec4 low, uvec4 high) {
  bool by_two = (first & 2u) != 0u;
  uvec4 four = by_two ? uvec4(low.zw, high.xy) : low;
  uint fifth = by_two ? high.z : high.x;
  return (first & 1u) != 0u ? uvec4(four.yzw, fifth) : four;
}

// Of the `count` entries from `first` on, the first four, or all and then identities.
vec4 four_terms(uint first, uint count) {
  hold(first / 4u);
  uvec4 low_columns = held_columns, low_values = held_values;
  hold((first + min(count, 4u) - 1u) / 4u);
  uvec4 columns = four_from(first, low_columns, held_columns);

  vec4 terms = vec4(term_of(columns.x), vec3(IDENTITY));
  if (count > 1u) terms.y = term_of(columns.y);
  if (count > 2u) terms.z = term_of(columns.z);
  if (count > 3u) terms.w = term_of(columns.w);
#if HAS_VALUES
  precise vec4 products = terms * uintBitsToFloat(four_from(first, low_values, held_values));
  // Another row's value may be a NaN, which a factor of 0 does not remove.
  terms = mix(vec4(IDENTITY), products, lessThan(uvec4(0u, 1u, 2u, 3u), uvec4(count)));
#endif
  return terms;
}

// For a minimum the terms must rise with their columns, so that the first one found ends the loop.
float total_of_entries(uint first, uint count) {
  vec3 tree = EMPTY_TREE;
  for (uint i = 0u; i < count; i += 4u) {
    add_four(tree, i, four_terms(first + i, count - i));
    if (SUMS == 0 && total_of(tree) < IDENTITY) break;
  }
  return total_of(tree);
}
