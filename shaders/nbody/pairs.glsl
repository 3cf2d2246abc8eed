// The pull of single bodies, which are x, y and mass.

#include "common/fold.glsl"

// Of the bodies from `first` up to `end`, without that one.
vec2 pull_of_bodies(sampler2D bodies, int first, int end, vec2 place) {
  vec2 sum = vec2(0.0);
  for (int i = first; i < end; ++i) {
    vec3 other = fetch(bodies, uint(i)).xyz;
    precise vec2 d = other.xy - place;
    // Only bodies that coincide are nearer than 2^-25, and their d is 0.
    float weight = other.z / max(dot(d, d), exp2(-50.0));
    sum += weight * d;
  }
  return sum;
}

// No texture holds doubles, so totals are kept as their bits.
uvec4 bits_of(dvec2 total) { return uvec4(unpackDouble2x32(total.x), unpackDouble2x32(total.y)); }
dvec2 total_of(uvec4 bits) { return dvec2(packDouble2x32(bits.xy), packDouble2x32(bits.zw)); }
