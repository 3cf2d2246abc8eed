#version 410 core

uniform isampler2D grid;
out int result;

void main() {
  result = 0;  // TODO
}
