// One step of the wave equation, as it was written in 2005: GLSL 1.10, and a rectangle texture whose
// coordinates count texels. Red is the height now, and green the height a step ago.
#extension GL_ARB_texture_rectangle : enable

uniform sampler2DRect state;
uniform float damping;

float height_at(vec2 place) { return texture2DRect(state, place).r; }

void main(void) {
  vec2 here = gl_TexCoord[0].st;
  vec2 own = texture2DRect(state, here).rg;
  float around = height_at(here - vec2(1.0, 0.0)) + height_at(here + vec2(1.0, 0.0)) +
                 height_at(here - vec2(0.0, 1.0)) + height_at(here + vec2(0.0, 1.0));
  float velocity = damping * (own.r - own.g) + 0.25 * (around - 4.0 * own.r);
  gl_FragColor = vec4(own.r + velocity, own.r, 0.0, 1.0);
}
