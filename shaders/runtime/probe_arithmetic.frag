#version 410 core
// Independent chains of multiply-adds: sixteen on vectors of four in each turn.

uniform float factor;
uniform int turns;
out uvec4 result;

vec4 four_times(vec4 v) { return (((v * factor + 0.5) * factor + 0.5) * factor + 0.5) * factor + 0.5; }

void main() {
  vec4 a = gl_FragCoord.x + vec4(0, 1, 2, 3);
  vec4 b = gl_FragCoord.y + vec4(4, 5, 6, 7);
  vec4 c = a + b;
  vec4 d = a * b;
  for (int turn = 0; turn < turns; ++turn) {
    a = four_times(a);
    b = four_times(b);
    c = four_times(c);
    d = four_times(d);
  }
  result = floatBitsToUint(a + b + c + d);
}
