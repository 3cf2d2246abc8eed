#version 410 core
// The least and the greatest squared distance from a centre, or projection on a direction.

#include "measures/slice.glsl"

const float BEYOND = 3.402823466e38;

void main() {
  Task task = own_task();
  float least = BEYOND;
  float greatest = -BEYOND;
  for (uint i = task.first; i < task.end; ++i) {
    Point point = fetch_point(points, i);
    float value = IS_DISTANCE == 1 ? squared_length(task.place - point) : dot(task.place, point);
    least = min(least, value);
    greatest = max(greatest, value);
  }
  partial = vec4(least, greatest, 0.0, 0.0);
}
