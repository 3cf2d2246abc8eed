// Points and boxes. Only the first two or three channels mean anything.

#include "common/fold.glsl"

struct Box {
  vec4 low;
  vec4 high;
};

// Subnormals count as 0.
vec4 point_at(sampler2D points, uint index) {
  vec4 point = fetch(points, index);
  return mix(point, vec4(0.0), lessThan(abs(point), vec4(1.17549435e-38)));
}

Box box_at(sampler2D points, uint index) {
  vec4 point = point_at(points, index);
  return Box(point, point);
}

Box box_at(sampler2DArray boxes, uint index) {
  return Box(texelFetch(boxes, ivec3(texel_of(index), 0), 0), texelFetch(boxes, ivec3(texel_of(index), 1), 0));
}

Box merged(Box a, Box b) { return Box(min(a.low, b.low), max(a.high, b.high)); }
