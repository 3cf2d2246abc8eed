#version 410 core
// One operation on a texel of each list. The same shader serves texels of one value and of four.

#define ADD 0
#define MULTIPLY 1

uniform sampler2D a;
uniform sampler2D b;
uniform float scale;
out vec4 results;

void main() {
  vec4 x = texelFetch(a, ivec2(gl_FragCoord.xy), 0);
  vec4 y = texelFetch(b, ivec2(gl_FragCoord.xy), 0);
#if OP == ADD
  results = x + y;
#elif OP == MULTIPLY
  results = x * y;
#else
  // `precise` keeps this from being fused. On NVIDIA's compiler it does not reach into the arms of a ?: though.
  precise vec4 product = scale * x;
  precise vec4 sum = product + y;
  results = sum;
#endif
}
