// The test, as a range of ordered keys. common/parts/key_filter.hpp is the twin.

#include "common/value.glsl"

uniform uint lowest_key;
uniform uint key_extent;
uniform bool keeps_inside;

bool keeps(uint bits) { return (ordered_key(bits) - lowest_key <= key_extent) == keeps_inside; }
