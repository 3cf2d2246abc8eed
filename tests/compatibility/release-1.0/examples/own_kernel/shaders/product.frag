#version 410 core
// One entry of the product.

uniform sampler2D a;
uniform sampler2D b;
out float sum;

void main() {
  ivec2 entry = ivec2(gl_FragCoord.xy);
  sum = 0.0;
  for (int term = 0; term < textureSize(a, 0).x; ++term) {
    sum += texelFetch(a, ivec2(term, entry.y), 0).r * texelFetch(b, ivec2(entry.x, term), 0).r;
  }
}
