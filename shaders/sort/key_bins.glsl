// 2^BIN_BITS equal bins from the least key on, as narrow as a power of two can make them.

// The results of two reductions. Their y is the least key, and the complement of the greatest.
uniform usampler2D least;
uniform usampler2D greatest;

uint lowest_key() { return texelFetch(least, ivec2(0), 0).y; }
uint highest_key() { return ~texelFetch(greatest, ivec2(0), 0).y; }
int bin_shift() { return max(0, findMSB(highest_key() - lowest_key()) + 1 - BIN_BITS); }

uint bin_of(uint key) { return (key - lowest_key()) >> bin_shift(); }
uint first_key_of(uint bin) { return lowest_key() + (bin << bin_shift()); }
