uniform usampler2D dangling_total;
uniform float damping;
uniform float even_rank;

// From the sum of the shares that a node received.
float next_rank(float received) {
  float dangling = uintBitsToFloat(texelFetch(dangling_total, ivec2(0), 0).x);
  precise float rank = damping * received + (damping * dangling + (1.0 - damping)) * even_rank;
  return rank;
}
