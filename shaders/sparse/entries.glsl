// Reduces up to 32 neighbouring entries, which lie four to a texel. It takes eight at a time, and starts all their
// reads before it uses any, so that it waits for memory only twice.

#include "common/fold.glsl"
#include "sparse/tree.glsl"

uniform usampler2D indices;
uniform sampler2D values;

// Each algorithm defines what an entry in this column brings. With HAS_VALUES, that is multiplied by its value.
float term_of(uint column);

struct Texel {
  uvec4 columns;
  uvec4 value_bits;
};

// Nothing is read unless some of the texel's entries lie before `end`.
Texel texel_before(uint end, uint index) {
  Texel texel = Texel(uvec4(0u), uvec4(0u));
  if (4u * index < end) {
    texel.columns = fetch(indices, index);
#if HAS_VALUES
    texel.value_bits = floatBitsToUint(fetch(values, index));
#endif
  }
  return texel;
}

// The four words from `first` on, out of its texel and the next.
uvec4 four_from(uint first, uvec4 low, uvec4 high) {
  bool by_two = (first & 2u) != 0u;
  uvec4 four = by_two ? uvec4(low.zw, high.xy) : low;
  uint fifth = by_two ? high.z : high.x;
  return (first & 1u) != 0u ? uvec4(four.yzw, fifth) : four;
}

vec4 terms_of(uvec4 columns, bvec4 in_row) {
  vec4 terms = vec4(IDENTITY);
  if (in_row.x) terms.x = term_of(columns.x);
  if (in_row.y) terms.y = term_of(columns.y);
  if (in_row.z) terms.z = term_of(columns.z);
  if (in_row.w) terms.w = term_of(columns.w);
  return terms;
}

vec4 times_values(vec4 terms, uvec4 value_bits, bvec4 in_row) {
  precise vec4 products = terms * uintBitsToFloat(value_bits);
  // Another row's value may be a NaN, which a factor of 0 does not remove.
  return mix(vec4(IDENTITY), products, in_row);
}

// For a minimum the terms must rise with their columns, so that the first one found ends the loop.
float total_of_entries(uint first, uint count) {
  uint end = count == 0u ? 0u : first + count;
  vec3 tree = EMPTY_TREE;
  Texel low = texel_before(end, first / 4u);
  for (uint i = 0u; i < count; i += 8u) {
    Texel middle = texel_before(end, (first + i) / 4u + 1u);
    Texel high = texel_before(end, (first + i) / 4u + 2u);
    bvec4 left_in_row = lessThan(uvec4(0u, 1u, 2u, 3u), uvec4(count - i));
    bvec4 right_in_row = lessThan(uvec4(4u, 5u, 6u, 7u), uvec4(count - i));
    vec4 left = terms_of(four_from(first, low.columns, middle.columns), left_in_row);
    vec4 right = terms_of(four_from(first, middle.columns, high.columns), right_in_row);
#if HAS_VALUES
    left = times_values(left, four_from(first, low.value_bits, middle.value_bits), left_in_row);
    right = times_values(right, four_from(first, middle.value_bits, high.value_bits), right_in_row);
#endif
    add_four(tree, i, left);
    add_four(tree, i + 4u, right);
    if (SUMS == 0 && total_of(tree) < IDENTITY) break;
    low = high;
  }
  return total_of(tree);
}
