#include "scan/operation.glsl"

uvec4 add(uvec4 a, uvec4 b) { return uvec4(combine(a.x, b.x), combine(a.y, b.y), combine(a.z, b.z), combine(a.w, b.w)); }
