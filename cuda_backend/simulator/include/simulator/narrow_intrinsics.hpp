// The intrinsics of <cuda_fp16.h> and <cuda_bf16.h>, which differ only in their types and some names.
#pragma once

#include "../cuda_runtime.h"
#include "narrow_float.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): names and types are pasted

// clang-format off
#define GPUDUEL_NARROW_ROUNDING(name, One, format, ending, mode)                                           \
  inline One __float2##name##ending(float a) { return One::from_bits(gpuduel::simulator::narrow(a, format, mode)); } \
  inline One __int2##name##ending(int a) { return One::from_bits(gpuduel::simulator::narrow(a, format, mode)); }     \
  inline int __##name##2int##ending(One a) { return gpuduel::simulator::converted<mode, int>(float{a}); }

#define GPUDUEL_NARROW_FUNCTION(One, Two, name, result)     \
  inline One h##name(One a) { const double x = a.exact(); return result; } \
  inline Two h2##name(Two a) { return {h##name(a.x), h##name(a.y)}; }

#define GPUDUEL_NARROW_OPERATION(One, Two, name, result) \
  inline One name(One a, One b) { return result; }       \
  inline Two name##2(Two a, Two b) { return {name(a.x, b.x), name(a.y, b.y)}; }

/// `name` is how the conversions spell the type, and `plural` how they spell two of it.
#define GPUDUEL_NARROW_INTRINSICS(name, plural, One, Two, format)                                   \
  inline One __float2##name(float a) { return a; }                                                  \
  inline One __double2##name(double a) { return a; }                                                \
  inline float __##name##2float(One a) { return a; }                                                \
  GPUDUEL_NARROW_ROUNDING(name, One, format, _rn, FE_TONEAREST)                                     \
  GPUDUEL_NARROW_ROUNDING(name, One, format, _rz, FE_TOWARDZERO)                                    \
  GPUDUEL_NARROW_ROUNDING(name, One, format, _ru, FE_UPWARD)                                        \
  GPUDUEL_NARROW_ROUNDING(name, One, format, _rd, FE_DOWNWARD)                                      \
  inline unsigned short __##name##_as_ushort(One a) { return a.bits; }                              \
  inline short __##name##_as_short(One a) { return static_cast<short>(a.bits); }                    \
  inline One __ushort_as_##name(unsigned short bits) { return One::from_bits(bits); }               \
  inline One __short_as_##name(short bits) { return One::from_bits(static_cast<unsigned short>(bits)); } \
                                                                                                    \
  inline Two make_##name##2(One x, One y) { return {x, y}; }                                        \
  inline Two __##plural##2##name##2(One x, One y) { return {x, y}; }                                \
  inline Two __##name##2##name##2(One a) { return {a, a}; }                                         \
  inline Two __float2##name##2_rn(float a) { return {a, a}; }                                       \
  inline Two __floats2##name##2_rn(float x, float y) { return {x, y}; }                             \
  inline Two __float22##name##2_rn(float2 a) { return {a.x, a.y}; }                                 \
  inline float2 __##name##22float2(Two a) { return {a.x, a.y}; }                                    \
  inline One __low2##name(Two a) { return a.x; }                                                    \
  inline One __high2##name(Two a) { return a.y; }                                                   \
  inline float __low2float(Two a) { return a.x; }                                                   \
  inline float __high2float(Two a) { return a.y; }                                                  \
                                                                                                    \
  GPUDUEL_NARROW_OPERATION(One, Two, __hadd, a + b)                                                 \
  GPUDUEL_NARROW_OPERATION(One, Two, __hsub, a - b)                                                 \
  GPUDUEL_NARROW_OPERATION(One, Two, __hmul, (a * b))                                               \
  GPUDUEL_NARROW_OPERATION(One, Two, __hmin, std::fmin(a.exact(), b.exact()))                       \
  GPUDUEL_NARROW_OPERATION(One, Two, __hmax, std::fmax(a.exact(), b.exact()))                       \
  inline One __hdiv(One a, One b) { return a / b; }                                                 \
  inline Two __h2div(Two a, Two b) { return a / b; }                                                \
  inline One __hneg(One a) { return -a; }                                                           \
  inline Two __hneg2(Two a) { return -a; }                                                          \
  inline One __habs(One a) { return One::from_bits(a.bits & 0x7fff); }                              \
  inline Two __habs2(Two a) { return {__habs(a.x), __habs(a.y)}; }                                  \
  inline One __hfma(One a, One b, One c) { return gpuduel::simulator::narrow_fma(a.exact(), b.exact(), c.exact()); } \
  inline Two __hfma2(Two a, Two b, Two c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; } \
                                                                                                    \
  inline bool __heq(One a, One b) { return a == b; }                                                \
  inline bool __hne(One a, One b) { return a < b || a > b; }                                        \
  inline bool __hlt(One a, One b) { return a < b; }                                                 \
  inline bool __hle(One a, One b) { return a <= b; }                                                \
  inline bool __hgt(One a, One b) { return a > b; }                                                 \
  inline bool __hge(One a, One b) { return a >= b; }                                                \
  inline bool __hisnan(One a) { return std::isnan(a.exact()); }                                     \
  inline int __hisinf(One a) { return std::isinf(a.exact()) ? (a.exact() > 0 ? 1 : -1) : 0; }       \
                                                                                                    \
  GPUDUEL_NARROW_FUNCTION(One, Two, sqrt, std::sqrt(x))                                             \
  GPUDUEL_NARROW_FUNCTION(One, Two, rsqrt, 1 / std::sqrt(x))                                        \
  GPUDUEL_NARROW_FUNCTION(One, Two, rcp, 1 / x)                                                     \
  GPUDUEL_NARROW_FUNCTION(One, Two, exp, std::exp(x))                                               \
  GPUDUEL_NARROW_FUNCTION(One, Two, log, std::log(x))                                               \
  GPUDUEL_NARROW_FUNCTION(One, Two, sin, std::sin(x))                                               \
  GPUDUEL_NARROW_FUNCTION(One, Two, cos, std::cos(x))                                               \
  GPUDUEL_NARROW_FUNCTION(One, Two, floor, std::floor(x))                                           \
  GPUDUEL_NARROW_FUNCTION(One, Two, ceil, std::ceil(x))                                             \
                                                                                                    \
  GPUDUEL_NARROW_EXCHANGES(One, unsigned short)                                                      \
  GPUDUEL_NARROW_EXCHANGES(Two, unsigned)

// Shuffles and atomics move the bits as a `Word`.
#define GPUDUEL_NARROW_SHUFFLE(T, Word, name, Lane)                                          \
  inline T name(unsigned mask, T value, Lane lane, int width = warpSize) {                   \
    return std::bit_cast<T>(static_cast<Word>(name(mask, std::bit_cast<Word>(value), lane, width))); \
  }
#define GPUDUEL_NARROW_EXCHANGES(T, Word)                                                     \
  GPUDUEL_NARROW_SHUFFLE(T, Word, __shfl_sync, int)                                          \
  GPUDUEL_NARROW_SHUFFLE(T, Word, __shfl_xor_sync, int)                                      \
  GPUDUEL_NARROW_SHUFFLE(T, Word, __shfl_up_sync, unsigned)                                  \
  GPUDUEL_NARROW_SHUFFLE(T, Word, __shfl_down_sync, unsigned)                                \
  inline T atomicAdd(T* slot, T value) {                                                     \
    Word* const word = reinterpret_cast<Word*>(slot);                                        \
    Word old = 0;                                                                            \
    while (true) {                                                                           \
      const Word seen = atomicCAS(word, old, std::bit_cast<Word>(std::bit_cast<T>(old) + value)); \
      if (seen == old) return std::bit_cast<T>(old);                                         \
      old = seen;                                                                            \
    }                                                                                        \
  }
// clang-format on

// NOLINTEND(bugprone-macro-parentheses)
