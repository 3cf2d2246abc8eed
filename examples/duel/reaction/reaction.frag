// One step of Gray and Scott's reaction and diffusion, for WebGL 1. Red is the food, and green what eats it.
precision mediump float;

uniform sampler2D chemicals;
uniform vec2 size;
uniform float feed;
uniform float kill;
varying vec2 vUv;

vec2 at(float dx, float dy) { return texture2D(chemicals, vUv + vec2(dx, dy) / size).rg; }

void main() {
  vec2 own = at(0.0, 0.0);
  vec2 laplacian = at(-1.0, 0.0) + at(1.0, 0.0) + at(0.0, -1.0) + at(0.0, 1.0) - 4.0 * own;
  float eaten = own.x * own.y * own.y;
  vec2 reaction = vec2(feed * (1.0 - own.x) - eaten, eaten - (feed + kill) * own.y);
  gl_FragColor = vec4(own + vec2(0.16, 0.08) * laplacian + reaction, 0.0, 1.0);
}
