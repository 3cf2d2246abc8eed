#version 410 core
// One step of QuickSelect in every cell: the pivot becomes one end, and a value between the ends the pivot.

#include "envelope/bracket.glsl"

uniform sampler2D answers;
out vec4 bracket;

void main() {
  bracket = own_bracket();
  if (is_first || is_settled(bracket)) return;
  vec4 answer = fetch(answers, OWN_INDEX);
  bracket.xyz = answer.z >= 0.0 ? vec3(bracket.x, min(answer.x, bracket.y), bracket.y)
                                : vec3(bracket.y, min(answer.y, bracket.z), bracket.z);
}
