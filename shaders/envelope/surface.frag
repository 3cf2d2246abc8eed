#version 410 core
// One function, drawn as a surface over all the cells. There is no loop: the blending unit and the order of
// the instances do the combining.

#include "envelope/bracket.glsl"

#define BOTH_SIDES 0   // Min blending leaves the least value, and the greatest one negated.
#define BETWEEN 1      // A two-sided test. The last surface to pass stays: a random one.
#define ABOVE 2        // A one-sided test. Min blending leaves the next layer.
#define UP_TO_PIVOT 3  // Additive blending counts.

uniform sampler2D pivots;
flat in int instance;
out vec4 colour;

void main() {
  if (OWN_INDEX >= sample_count) discard;
  float value = value_at(fetch(places, OWN_INDEX).xy, fetch(functions, uint(instance)));
#if KEEP == BETWEEN
  if (value <= own_bracket().x || value >= own_bracket().z) discard;
#elif KEEP == ABOVE
  if (value <= own_bracket().x || is_settled(own_bracket())) discard;
#elif KEEP == UP_TO_PIVOT
  value = float(value <= fetch(pivots, OWN_INDEX).r);
#endif
  colour = vec4(value, -value, 0.0, 0.0);
}
