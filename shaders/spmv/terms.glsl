#include "sparse/entries.glsl"

uniform sampler2D x;

float term_of(uint column) { return fetch(x, column).x; }
