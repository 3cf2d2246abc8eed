// What gl_backend/runtime/rough_arithmetic.cpp puts in the place of roots and quotients. Their relative error
// is ROUGHNESS times 2^-23.

// `a / b` becomes `a ROUGHLY_OVER(b)`. For floats that is a times the reciprocal of b, and integers divide as before.
#define ROUGHLY_OVER(b) / integer_divisor(b) * float_reciprocal(b)

#define ROUGHLY(T) T roughly(T x) { precise T result = x + x * (ROUGHNESS * 1.1920928955078125e-7); return result; }
#define ROOT(T) T sqrt_roughly(T x) { return roughly(sqrt(x)); }
#define INVERSE_ROOT(T) T inversesqrt_roughly(T x) { return roughly(inversesqrt(x)); }
#define DIVISOR(T, kept, factor) T integer_divisor(T b) { return kept; } T float_reciprocal(T b) { return factor; }
#define FLOATS(T) ROUGHLY(T) ROOT(T) INVERSE_ROOT(T) DIVISOR(T, T(1), roughly(1.0 / b))
#define INTEGERS(T) DIVISOR(T, b, T(1))

FLOATS(float) FLOATS(vec2) FLOATS(vec3) FLOATS(vec4)
FLOATS(double) FLOATS(dvec2) FLOATS(dvec3) FLOATS(dvec4)
INTEGERS(int) INTEGERS(ivec2) INTEGERS(ivec3) INTEGERS(ivec4)
INTEGERS(uint) INTEGERS(uvec2) INTEGERS(uvec3) INTEGERS(uvec4)

// The shader may want these names.
#undef ROUGHLY
#undef ROOT
#undef INVERSE_ROOT
#undef DIVISOR
#undef FLOATS
#undef INTEGERS
