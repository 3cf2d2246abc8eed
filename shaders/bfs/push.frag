#version 410 core
// Writes the claim that a point brought.

flat in uint claim_bits;
out float claim;

void main() { claim = uintBitsToFloat(claim_bits); }
