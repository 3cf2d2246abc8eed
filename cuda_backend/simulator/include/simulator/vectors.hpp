// CUDA's vector types, with its alignments, and a thread's coordinates.
#pragma once

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses): CUDA's names, made from types

// All of CUDA's names are in this namespace, so that a program can link the real runtime too.
inline namespace simulated_cuda {

// clang-format off
#define GPUDUEL_VECTORS(name, T)                                                \
  struct name##1 { T x; };                                                      \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                            \
  struct name##3 { T x, y, z; };                                                \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  constexpr name##1 make_##name##1(T x) { return {x}; }                         \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                 \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }         \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
// clang-format on

GPUDUEL_VECTORS(char, signed char)
GPUDUEL_VECTORS(uchar, unsigned char)
GPUDUEL_VECTORS(short, short)
GPUDUEL_VECTORS(ushort, unsigned short)
GPUDUEL_VECTORS(int, int)
GPUDUEL_VECTORS(uint, unsigned)
GPUDUEL_VECTORS(long, long)
GPUDUEL_VECTORS(ulong, unsigned long)
GPUDUEL_VECTORS(longlong, long long)
GPUDUEL_VECTORS(ulonglong, unsigned long long)
GPUDUEL_VECTORS(float, float)
GPUDUEL_VECTORS(double, double)
#undef GPUDUEL_VECTORS

struct dim3 {
  unsigned x;
  unsigned y;
  unsigned z;

  constexpr dim3(unsigned along_x = 1, unsigned along_y = 1, unsigned along_z = 1)
      : x(along_x), y(along_y), z(along_z) {}
  constexpr dim3(uint3 sides) : dim3(sides.x, sides.y, sides.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};

// The scheduler sets these whenever it gives a thread its turn.
extern uint3 threadIdx;
extern uint3 blockIdx;
extern dim3 blockDim;
extern dim3 gridDim;

inline constexpr int warpSize = 32;

}  // namespace simulated_cuda
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)
