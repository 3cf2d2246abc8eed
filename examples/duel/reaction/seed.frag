// The first state: food everywhere, and two patches that eat it. One touches the border, where the grid wraps.
precision mediump float;

varying vec2 vUv;

float patch_at(vec2 centre) { return 1.0 - smoothstep(0.06, 0.1, distance(vUv, centre)); }

void main() {
  float seeded = patch_at(vec2(0.05, 0.3)) + patch_at(vec2(0.6, 0.7));
  gl_FragColor = vec4(1.0 - 0.5 * seeded, 0.25 * seeded, 0.0, 1.0);
}
