#version 410 core
// Stores what a point carries.

flat in uvec2 key_and_index;
layout(location = 0) out uint key;
layout(location = 1) out uint index;

void main() {
  key = key_and_index.x;
  index = key_and_index.y;
}
