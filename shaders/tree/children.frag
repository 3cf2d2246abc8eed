#version 410 core
// Karras's search (2012). A key is a code and then its sorted position. Node i's range has one end at i, and holds the
// keys that are more like i's than its other neighbour is. It is cut where one more of their bits differs.

#include "common/fold.glsl"

uniform usampler2D codes;
uniform int count;
out ivec4 node;  // The left and the right child, and the first and the last position.

int i;
uint own_code;

// How many leading bits the keys at i and j share.
int shared_bits(int j) {
  if (j < 0 || j >= count) return -1;
  uint difference = own_code ^ fetch(codes, uint(j)).x;
  return difference != 0u ? 31 - findMSB(difference) : 63 - findMSB(i ^ j);
}

int last_sharing_more_than(int bits, int direction, int reach) {
  int found = i;
  for (int stride = reach / 2; stride > 0; stride /= 2) {
    if (shared_bits(found + stride * direction) > bits) found += stride * direction;
  }
  return found;
}

void main() {
  i = int(OWN_INDEX);
  node = ivec4(-1);
  if (i >= count - 1) return;
  own_code = fetch(codes, OWN_INDEX).x;

  int direction = shared_bits(i + 1) > shared_bits(i - 1) ? 1 : -1;
  int outside = shared_bits(i - direction);
  int reach = 2;
  while (shared_bits(i + reach * direction) > outside) reach *= 2;
  int end = last_sharing_more_than(outside, direction, reach);
  int split = last_sharing_more_than(shared_bits(end), direction, reach) + min(direction, 0);

  ivec2 range = ivec2(min(i, end), max(i, end));
  ivec2 children = ivec2(split, split + 1);
  node = ivec4(children + ivec2(equal(children, range)) * (count - 1), range);
}
