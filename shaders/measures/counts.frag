#version 410 core
// The question is four squared distances. Counts the points within each.

#include "measures/slice.glsl"

void main() {
  Task task = own_task();
  partial = vec4(0.0);
  for (uint i = task.first; i < task.end; ++i)
    partial += step(squared_length(task.place - fetch_point(points, i)), task.question);
}
