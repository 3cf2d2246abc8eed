// What the passes of one sweep share. Each chain that is running has a slot.
#include "common/fold.glsl"
#include "gibbs/doubles.glsl"
#include "gibbs/gamma.glsl"

uniform sampler2D states;
uniform uint first_state;
uniform uint first_chain;
uniform uint sweep;
uniform uint rows;

// Alpha, beta, and the steps of the two Metropolis proposals.
vec4 state_of(uint slot) { return fetch(states, first_state + slot); }

uvec3 counter_of(uint row, uint slot) { return uvec3(row, sweep, first_chain + slot); }
