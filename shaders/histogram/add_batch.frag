#version 410 core
// Only floats can be blended, and they count exactly only to 2^24. So each batch's counts join integer totals.

uniform sampler2D batch;
uniform usampler2D totals;
out uint total;

void main() {
  ivec2 bin = ivec2(gl_FragCoord.xy);
  total = texelFetch(totals, bin, 0).x + uint(texelFetch(batch, bin, 0).x);
}
