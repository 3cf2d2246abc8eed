// A fragment cannot choose where it writes, but a vertex can: this places a point on one texel of the target.
vec4 position_of(ivec2 texel, ivec2 target_size) {
  return vec4((2.0 * vec2(texel) + 1.0) / vec2(target_size) - 1.0, 0.0, 1.0);
}

// A point here is clipped away.
const vec4 NOWHERE = vec4(-2.0, -2.0, 2.0, 1.0);
