// The tree's inner nodes. Every SAMPLE_GAPth sorted body is a sample, and slot j holds the series of the smallest node
// that has both of the samples j and j + 1.

#include "common/fold.glsl"

uniform isampler2D nodes;
uniform int count;

const int NO_SLOT = -1;

struct Node {
  int first;
  int last;
  // The last position of the left child. That child is the node `split`, and the right one is `split + 1`.
  int split;
};

Node node_at(int index) {
  ivec4 words = fetch(nodes, uint(index));
  return Node(words.z, words.w, words.x < count - 1 ? words.x : words.z);
}

int slot_of(Node node) {
  int slot = node.split / SAMPLE_GAP;
  return node.first <= slot * SAMPLE_GAP && (slot + 1) * SAMPLE_GAP <= node.last ? slot : NO_SLOT;
}
