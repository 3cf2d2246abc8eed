#version 410 core
// Fetches the value that belongs at this place of the output. Places past the last kept value are ignored.
#include "list.glsl"

uniform isampler2D values;
uniform isampler2D counts;  // counts[i] is how many of values[0..i] are kept.
uniform int n;
out int kept;

void main() {
  int place = own_index();
  // TODO: find the first i with counts[i] > place, by binary search.
  kept = at(values, place);
}
