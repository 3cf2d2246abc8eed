// A round over a list: each of a node's `shares` fragments surveys a share of its neighbours, and one point joins
// what they found.
//
// A node's progress is the lowest colour that may be free, and a neighbour that it waits for, plus 1, or else 0. A
// finding has that progress too, after 64 bits for the taken colours from that lowest one on.

#include "colour/state.glsl"

// In the place of the lowest colour: the node has a colour, or still waits for the same neighbour.
const uint NOT_SURVEYED = 0xffffffffu;

uniform usampler2D list;
uniform uint first_in_list;
uniform uint shares;
