// A level is a list of pointers: a node of that level, and the links to it. Of each four nodes a hash chooses one,
// and the chosen nodes are the next level. So node v, if chosen, is its node v / 4, with nothing to count.

#include "common/fold.glsl"

// A pointer that leads no further has one of these in place of a node. ROOT is added to the root's number.
const uint ROOT = 0x80000000u;
const uint TOO_FAR = 0xfffffffeu;
const uint CYCLE = 0xffffffffu;

uniform uint nodes;

bool has_ended(uvec2 pointer) { return pointer.x >= ROOT; }

#if FIRST
uniform isampler2D pointers;  // The links themselves.

uvec2 pointer_of(uint node) {
  int link = fetch(pointers, node).x;
  return link < 0 || uint(link) == node ? uvec2(ROOT + node, 0u) : uvec2(link, 1u);
}
#else
uniform usampler2D pointers;

uvec2 pointer_of(uint node) { return fetch(pointers, node).xy; }
#endif

uint chosen_in(uint four) {
  uint mixed = four * 0x9e3779b1u;
  return 4u * four + ((mixed ^ mixed >> 15) * 0x85ebca6bu >> 30);
}

bool is_chosen(uint node) { return node == chosen_in(node / 4u); }

// Follows a pointer until it ends or is at a chosen node, which is then numbered as in the next level. A cycle
// with no chosen node is noticed by Brent's method: the walk comes back to where it was after 2^k steps.
uvec2 walk(uvec2 pointer) {
  uint remembered = CYCLE;
  for (uint steps = 1u; !has_ended(pointer) && !is_chosen(pointer.x); ++steps) {
    if (pointer.x == remembered) return uvec2(CYCLE, 0u);
    if (steps == uint(LONGEST_WALK)) return uvec2(TOO_FAR, 0u);
    if ((steps & (steps - 1u)) == 0u) remembered = pointer.x;
    pointer = pointer_of(pointer.x) + uvec2(0u, pointer.y);
  }
  return has_ended(pointer) ? pointer : uvec2(pointer.x / 4u, pointer.y);
}
