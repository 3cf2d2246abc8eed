// Values of any 32-bit type travel as their bits, and TYPE says what they are. Keys put them in NumPy's order,
// because a GPU's float comparisons flush subnormals and drop NaN. common/numerics/ordered_key.hpp is the twin.

#define F32 0
#define I32 2
#define U32 3

const uint SIGN_BIT = 0x80000000u;
const uint NAN_KEY = 0xffffffffu;

// -0 gets the key of +0, and every NaN the last key.
uint ordered_key(uint bits) {
#if TYPE == F32
  uint magnitude = bits & ~SIGN_BIT;
  if (magnitude > 0x7f800000u) return NAN_KEY;
  return bits == magnitude ? SIGN_BIT + magnitude : SIGN_BIT - magnitude;
#elif TYPE == I32
  return bits ^ SIGN_BIT;
#else
  return bits;
#endif
}

// The winner of a min, or with `largest` of a max, has the lowest of these keys. NaN wins both.
uint winning_key(uint bits, bool largest) {
  uint key = ordered_key(bits);
  if (TYPE == F32 && key == NAN_KEY) return 0u;
  return largest ? ~key : key;
}

float to_float(uint bits) {
#if TYPE == F32
  return uintBitsToFloat(bits);
#elif TYPE == I32
  return float(int(bits));
#else
  return float(bits);
#endif
}
