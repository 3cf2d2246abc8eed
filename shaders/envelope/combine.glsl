// How the values at one sample become its answer; common/geometry/evaluation.hpp says what each asks and answers.
// `take` adds a function to a tally of floats, and `merged` adds a later tally to a total of doubles.

#include "envelope/family.glsl"

#define EXTREMES 0
#define BRACKET 1
#define COUNTS 2
#define SUMS 3

#if COMBINE == EXTREMES
const vec4 NOTHING = vec4(BEYOND, -BEYOND, 0.0, 0.0);
const vec4 IS_COUNT = vec4(0.0);

void take(inout vec4 tally, Point place, vec4 question, vec4 function) {
  float value = value_at(place, function);
  tally.xy = vec2(min(tally.x, value), max(tally.y, value));
}

dvec4 merged(dvec4 total, vec4 later) {
  return dvec4(min(float(total.x), later.x), max(float(total.y), later.y), 0.0, 0.0);
}
#elif COMBINE == BRACKET
const vec4 NOTHING = vec4(BEYOND, BEYOND, 0.0, 0.0);
const vec4 IS_COUNT = vec4(0.0, 0.0, 1.0, 0.0);

// Two two-sided tests: they pick the next pivot for either outcome of the count.
void take(inout vec4 tally, Point place, vec4 question, vec4 function) {
  float value = value_at(place, function);
  tally.x = question.x < value && value < question.y ? value : tally.x;
  tally.y = question.y < value && value < question.z ? value : tally.y;
  tally.z += float(value <= question.y);
}

dvec4 merged(dvec4 total, vec4 later) {
  return dvec4(mix(vec2(total.xy), later.xy, lessThan(later.xy, vec2(BEYOND))), total.z + later.z, 0.0);
}
#elif COMBINE == COUNTS
const vec4 NOTHING = vec4(0.0);
const vec4 IS_COUNT = vec4(1.0);

void take(inout vec4 tally, Point place, vec4 question, vec4 function) {
  tally += step(value_at(place, function), question);
}

dvec4 merged(dvec4 total, vec4 later) { return total + later; }
#else
const vec4 NOTHING = vec4(0.0);
const vec4 IS_COUNT = vec4(0.0);
const float LEAST_SQUARED = 1e-30;

void take(inout vec4 tally, Point place, vec4 question, vec4 function) {
  float squared = value_at(place, function);
  float weight = squared <= question.x ? -1.0 : squared <= question.y ? question.z : 1.0;
  float inverse_distance = inversesqrt(max(squared, LEAST_SQUARED));
  float radius = question.w;
  float bend = max(-weight, 0.0) * min(2.0 * radius, 0.5 * radius * radius * inverse_distance);
#if DIMENSIONS == 2
  tally += vec4(weight * inverse_distance * vec3(squared, place - function.xy), bend);
#else
  // `precise` keeps the bend from being added apart, which would round the tally twice as often.
  precise float lowered = tally.x + (weight * inverse_distance * squared - bend);
  tally = vec4(lowered, tally.yzw + weight * inverse_distance * (place - function.xyz));
#endif
}

dvec4 merged(dvec4 total, vec4 later) { return total + later; }
#endif
