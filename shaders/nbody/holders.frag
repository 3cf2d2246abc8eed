#version 410 core
// The nodes that hold a series form a tree of their own. Each slot finds its place in it.

#include "nbody/nodes.glsl"

// The slot's node, the nearest slot under each of its children, and the number of slots above it.
out ivec4 holder;

// Goes down to the smallest node that holds two different samples, and counts the slots that it passes.
int around_samples(int index, int low, int high, out int slots_passed) {
  slots_passed = 0;
  for (int level = 0; level < 64; ++level) {
    Node node = node_at(index);
    if (node.split >= low * SAMPLE_GAP && node.split < high * SAMPLE_GAP) break;
    if (slot_of(node) != NO_SLOT) ++slots_passed;
    index = node.split < low * SAMPLE_GAP ? node.split + 1 : node.split;
  }
  return index;
}

int slot_around(int index, int low, int high) {
  int unused;
  return low == high ? NO_SLOT : slot_of(node_at(around_samples(index, low, high, unused)));
}

void main() {
  int slot = int(OWN_INDEX);
  holder = ivec4(-1);
  if ((slot + 1) * SAMPLE_GAP >= count) return;
  int depth;
  int index = around_samples(0, slot, slot + 1, depth);
  Node own = node_at(index);
  holder = ivec4(index, slot_around(index, (own.first + SAMPLE_GAP - 1) / SAMPLE_GAP, slot),
                 slot_around(index, slot + 1, own.last / SAMPLE_GAP), depth);
}
