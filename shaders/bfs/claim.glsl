// A claim says which node would be the parent. Only floats can be blended, and a float holds whole numbers only up
// to 2^24. But positive floats are ordered like their bits, so a claim has the node in its bits.

// Those of the least normal float, because smaller ones are flushed.
const uint FIRST_CLAIM = 0x00800000u;
const float NO_CLAIM = 3.402823466e38;

float claim_by(uint node) { return uintBitsToFloat(FIRST_CLAIM + node); }
uint claimant(float claim) { return floatBitsToUint(claim) - FIRST_CLAIM; }
