#version 410 core
// The better of this pass's winner and the best split before it, whose lower mask wins a tie.

#include "even_split/weights.glsl"

uniform usampler2D winner;
uniform usampler2D offsets;
uniform usampler2D earlier;
// The mask's two words, and then the sums of the two parts.
out uvec4 split;

void main() {
  uint fragment = fetch(winner, 0u).x;
  uvec2 mask = mask_in(fragment, fetch(offsets, fragment).x);
  uvec2 earlier_mask = fetch(earlier, 0u).xy;
  if (first_range > 0u && abs(balance_of(earlier_mask, 0)) <= abs(balance_of(mask, 0))) mask = earlier_mask;

  ivec2 sums = ivec2(0);
  for (int i = 0; i < count; ++i) sums += is_set(mask, i) ? ivec2(weights[i], 0) : ivec2(0, weights[i]);
  split = uvec4(mask, sums);
}
