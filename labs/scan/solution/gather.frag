#version 410 core
// Fetches the value that belongs at this place of the output. Places past the last kept value are ignored.
#include "list.glsl"

uniform isampler2D values;
uniform isampler2D counts;  // counts[i] is how many of values[0..i] are kept.
uniform int n;
out int kept;

void main() {
  int place = own_index();
  int low = 0;
  int high = n - 1;
  while (low < high) {
    int middle = (low + high) / 2;
    if (at(counts, middle) > place) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  kept = at(values, low);
}
