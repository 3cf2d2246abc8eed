// The test, as a range of ordered keys. common/algorithms/compact/key_filter.hpp is the twin.

#include "common/value.glsl"

uniform uint first_key;
uniform uint key_extent;  // The last key less the first.
uniform bool keeps_none;

bool keeps(uint bits) { return ordered_key(bits) - first_key <= key_extent && !keeps_none; }
