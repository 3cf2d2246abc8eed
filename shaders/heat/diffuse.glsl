// The stencil, for the four cells of a texel.

#define INSULATED 0
#define FIXED 1
#define PERIODIC 2

uniform vec2 rates;

// `precise` keeps the order of the operations. 2T is exact, so it does not matter whether fma is fused.
vec4 diffuse(vec4 here, vec4 west, vec4 east, vec4 north, vec4 south) {
  precise vec4 dx = fma(vec4(-2.0), here, east + west);
  precise vec4 dy = fma(vec4(-2.0), here, south + north);
  precise vec4 next = (here + rates.x * dx) + rates.y * dy;
  return next;
}
