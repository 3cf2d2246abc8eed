// How the words of a pane's fields become colours and heights.

uniform vec4 camera[4];
uniform vec2 range;
uniform bool has_labels;
uniform bool shows_differences;
uniform usampler2D colours;
uniform usampler2D heights;
uniform usampler2D differences;
uniform sampler2D palette;

vec4 project(vec3 place) { return mat4(camera[0], camera[1], camera[2], camera[3]) * vec4(place, 1.0); }

bool is_finite(uint bits) { return (bits & 0x7fffffffu) < 0x7f800000u; }

// 0 and 1 at the ends of the range. Halves, so that the widest range does not overflow.
float fraction_of(uint bits) {
  if (!is_finite(bits)) return 0.0;
  return (0.5 * uintBitsToFloat(bits) - 0.5 * range.x) / (0.5 * range.y - 0.5 * range.x);
}

float level_at(ivec2 cell) {
  ivec2 inside = clamp(cell, ivec2(0), textureSize(heights, 0) - 1);
  return clamp(fraction_of(texelFetch(heights, inside, 0).r), -4.0, 4.0);
}

bool differs_at(ivec2 texel) { return shows_differences && texelFetch(differences, texel, 0).r != 0u; }

vec3 colour_at(ivec2 texel) {
  if (differs_at(texel)) return vec3(1.0, 0.25, 0.25);
  uint bits = texelFetch(colours, texel, 0).r;
  int count = textureSize(palette, 0).x;
  int entry = has_labels ? int(bits % uint(count)) : int(clamp(fraction_of(bits), 0.0, 1.0) * (count - 1) + 0.5);
  vec3 colour = has_labels || is_finite(bits) ? texelFetch(palette, ivec2(entry, 0), 0).rgb : vec3(1.0);
  // Where the sides agree, the third pane keeps a grey shadow to find one's way by.
  return shows_differences ? vec3(0.05 + 0.25 * dot(colour, vec3(0.3, 0.6, 0.1))) : colour;
}
