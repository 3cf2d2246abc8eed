// A label as a float from 1 up, in the same order. So a box around sites also knows the first of them.

const int BITS_OF_ONE = 0x3f800000;

float coordinate_of(int label) { return intBitsToFloat(BITS_OF_ONE + label); }
int label_of(float coordinate) { return floatBitsToInt(coordinate) - BITS_OF_ONE; }
