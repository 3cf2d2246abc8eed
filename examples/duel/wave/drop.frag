// The first state: a drop at rest, off centre so that a flipped or transposed port shows.

void main(void) {
  vec2 away = (gl_TexCoord[0].st - vec2(0.2, 0.35)) / 0.08;
  float height = exp(-dot(away, away));
  gl_FragColor = vec4(height, height, 0.0, 1.0);
}
