// Combines up to 32 items in `reduce`'s pairs, four at a time and with no array: a sum, or a minimum.

#if SUMS
const float IDENTITY = 0.0;

float combine(float a, float b) {
  precise float sum = a + b;
  return sum;
}
#else
const float IDENTITY = 3.402823466e38;

float combine(float a, float b) { return min(a, b); }
#endif

const uint ITEMS_IN_PIECE = 32u;

// The unfinished subtrees of 8, 16 and 32 items. Each takes two halves, and then moves up.
const vec3 EMPTY_TREE = vec3(IDENTITY);

// Takes the four items from number `first` on.
void add_four(inout vec3 tree, uint first, vec4 four) {
  tree.x = combine(tree.x, combine(combine(four.x, four.y), combine(four.z, four.w)));
  if ((first & 4u) == 4u) tree.xy = vec2(IDENTITY, combine(tree.y, tree.x));
  if ((first & 12u) == 12u) tree.yz = vec2(IDENTITY, combine(tree.z, tree.y));
}

float total_of(vec3 tree) { return combine(tree.z, combine(tree.y, tree.x)); }
