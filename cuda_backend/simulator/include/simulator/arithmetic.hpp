// Arithmetic and conversions with a chosen rounding, min and max, and CUDA's additions to <math.h>.
#pragma once

#include <math.h>  // NOLINT(modernize-deprecated-headers): kernels call the overloads without std::

#include <bit>
#include <cfenv>
#include <cmath>
#include <concepts>
#include <limits>
#include <numbers>
#include <type_traits>

namespace gpuduel::simulator {

/// A kernel's comparisons take a subnormal for zero, and this makes it one. Host code keeps it.
inline float flushed(float value) {
  return value == 0 ? std::bit_cast<float>(std::bit_cast<unsigned>(value) & 0x80000000U) : value;
}

/// The volatiles keep the compiler from moving the operation out of its rounding mode.
template <int mode, class Operation, class... Operands>
auto rounded(Operation operation, Operands... operands) {
  if constexpr (mode == FE_TONEAREST) {
    return operation(operands...);
  } else {
    const auto reloaded = []<class T>(T value) -> T {
      const volatile T copy = value;
      return copy;
    };
    std::fesetround(mode);
    const auto result = reloaded(operation(reloaded(operands)...));
    std::fesetround(FE_TONEAREST);
    return result;
  }
}

/// Saturates as a GPU does. NaN gives 0 from float to 32 bits, and otherwise only the top bit.
template <int mode, class To, class From>
To converted(From value) {
  if constexpr (std::is_floating_point_v<To>) {
    return rounded<mode>([](From exact) { return static_cast<To>(exact); }, value);
  } else {
    if (std::isnan(value)) return sizeof(From) + sizeof(To) == 8 ? 0 : To{1} << (8 * sizeof(To) - 1);
    if (value == 0) return 0;
    if (mode == FE_TONEAREST) value = std::rint(value);
    if (mode == FE_DOWNWARD) value = std::floor(value);
    if (mode == FE_UPWARD) value = std::ceil(value);
    using Limits = std::numeric_limits<To>;
    if (value <= static_cast<From>(Limits::min())) return Limits::min();
    return value >= static_cast<From>(Limits::max()) ? Limits::max() : static_cast<To>(value);
  }
}

/// Exact at every multiple of a half.
inline double sin_of_half_turns(double x) {
  const double near = std::remainder(x, 2.0);
  return std::sin(std::numbers::pi * (std::abs(near) > 0.5 ? std::copysign(1.0, near) - near : near));
}
inline double cos_of_half_turns(double x) {
  return sin_of_half_turns(0.5 - std::abs(std::remainder(x, 2.0)));
}

}  // namespace gpuduel::simulator

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, bugprone-macro-parentheses):
// CUDA's names, made from types

// Unlike the C library's, a GPU's put -0 below +0 and flush subnormals. These are only ever inlined.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved
extern "C" {
[[gnu::gnu_inline, gnu::always_inline]] extern inline float fminf(float a, float b) noexcept {
  if (a == b) return gpuduel::simulator::flushed(std::signbit(a) ? a : b);
  return gpuduel::simulator::flushed(a < b || std::isnan(b) ? a : b);
}
[[gnu::gnu_inline, gnu::always_inline]] extern inline float fmaxf(float a, float b) noexcept {
  if (a == b) return gpuduel::simulator::flushed(std::signbit(a) ? b : a);
  return gpuduel::simulator::flushed(a > b || std::isnan(b) ? a : b);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

inline namespace simulated_cuda {

#define GPUDUEL_ROUNDED(name, mode, parameters, result, ...)                                 \
  inline auto name parameters {                                                              \
    return gpuduel::simulator::rounded<mode>([] parameters { return result; }, __VA_ARGS__); \
  }
#define GPUDUEL_CONVERTED(name, mode, From, To) \
  inline To name(From value) { return gpuduel::simulator::converted<mode, To>(value); }
#define GPUDUEL_EACH_ROUNDING(define, name, ...)                                             \
  define(name##_rn, FE_TONEAREST, __VA_ARGS__) define(name##_rz, FE_TOWARDZERO, __VA_ARGS__) \
      define(name##_ru, FE_UPWARD, __VA_ARGS__) define(name##_rd, FE_DOWNWARD, __VA_ARGS__)

GPUDUEL_EACH_ROUNDING(GPUDUEL_ROUNDED, __fadd, (float a, float b), a + b, a, b)
GPUDUEL_EACH_ROUNDING(GPUDUEL_ROUNDED, __fsub, (float a, float b), a - b, a, b)
GPUDUEL_EACH_ROUNDING(GPUDUEL_ROUNDED, __fmul, (float a, float b), (a * b), a, b)
GPUDUEL_EACH_ROUNDING(GPUDUEL_ROUNDED, __fdiv, (float a, float b), a / b, a, b)
GPUDUEL_EACH_ROUNDING(GPUDUEL_ROUNDED, __fmaf, (float a, float b, float c), std::fma(a, b, c), a, b, c)
GPUDUEL_EACH_ROUNDING(GPUDUEL_ROUNDED, __frcp, (float a), 1 / a, a)
GPUDUEL_EACH_ROUNDING(GPUDUEL_ROUNDED, __fsqrt, (float a), std::sqrt(a), a)
GPUDUEL_EACH_ROUNDING(GPUDUEL_ROUNDED, __dadd, (double a, double b), a + b, a, b)
GPUDUEL_EACH_ROUNDING(GPUDUEL_ROUNDED, __dsub, (double a, double b), a - b, a, b)
GPUDUEL_EACH_ROUNDING(GPUDUEL_ROUNDED, __dmul, (double a, double b), (a * b), a, b)
GPUDUEL_EACH_ROUNDING(GPUDUEL_ROUNDED, __ddiv, (double a, double b), a / b, a, b)
GPUDUEL_EACH_ROUNDING(GPUDUEL_ROUNDED, __fma, (double a, double b, double c), std::fma(a, b, c), a, b, c)
GPUDUEL_EACH_ROUNDING(GPUDUEL_ROUNDED, __drcp, (double a), 1 / a, a)
GPUDUEL_EACH_ROUNDING(GPUDUEL_ROUNDED, __dsqrt, (double a), std::sqrt(a), a)

GPUDUEL_EACH_ROUNDING(GPUDUEL_CONVERTED, __float2int, float, int)
GPUDUEL_EACH_ROUNDING(GPUDUEL_CONVERTED, __float2uint, float, unsigned)
GPUDUEL_EACH_ROUNDING(GPUDUEL_CONVERTED, __float2ll, float, long long)
GPUDUEL_EACH_ROUNDING(GPUDUEL_CONVERTED, __float2ull, float, unsigned long long)
GPUDUEL_EACH_ROUNDING(GPUDUEL_CONVERTED, __double2int, double, int)
GPUDUEL_EACH_ROUNDING(GPUDUEL_CONVERTED, __double2uint, double, unsigned)
GPUDUEL_EACH_ROUNDING(GPUDUEL_CONVERTED, __double2ll, double, long long)
GPUDUEL_EACH_ROUNDING(GPUDUEL_CONVERTED, __double2ull, double, unsigned long long)
GPUDUEL_EACH_ROUNDING(GPUDUEL_CONVERTED, __double2float, double, float)
GPUDUEL_EACH_ROUNDING(GPUDUEL_CONVERTED, __int2float, int, float)
GPUDUEL_EACH_ROUNDING(GPUDUEL_CONVERTED, __uint2float, unsigned, float)
GPUDUEL_EACH_ROUNDING(GPUDUEL_CONVERTED, __ll2float, long long, float)
GPUDUEL_EACH_ROUNDING(GPUDUEL_CONVERTED, __ull2float, unsigned long long, float)
GPUDUEL_EACH_ROUNDING(GPUDUEL_CONVERTED, __ll2double, long long, double)
GPUDUEL_EACH_ROUNDING(GPUDUEL_CONVERTED, __ull2double, unsigned long long, double)
#undef GPUDUEL_EACH_ROUNDING
#undef GPUDUEL_CONVERTED
#undef GPUDUEL_ROUNDED

inline double __int2double_rn(int value) { return value; }
inline double __uint2double_rn(unsigned value) { return value; }

// Mixed signs compare as unsigned. Like CUDA's, these take no mix of widths.
#define GPUDUEL_MIN_MAX(A, B, Result)                                                                \
  constexpr Result min(A a, B b) { return static_cast<Result>(a) < static_cast<Result>(b) ? a : b; } \
  constexpr Result max(A a, B b) { return static_cast<Result>(a) > static_cast<Result>(b) ? a : b; }
#define GPUDUEL_EACH_SIGN(T)                          \
  GPUDUEL_MIN_MAX(T, T, T)                            \
  GPUDUEL_MIN_MAX(unsigned T, unsigned T, unsigned T) \
  GPUDUEL_MIN_MAX(T, unsigned T, unsigned T) GPUDUEL_MIN_MAX(unsigned T, T, unsigned T)

GPUDUEL_EACH_SIGN(int)
GPUDUEL_EACH_SIGN(long)
GPUDUEL_EACH_SIGN(long long)
#undef GPUDUEL_EACH_SIGN
#undef GPUDUEL_MIN_MAX

inline float min(float a, float b) { return fminf(a, b); }
inline float max(float a, float b) { return fmaxf(a, b); }
inline double min(double a, double b) { return std::fmin(a, b); }
inline double max(double a, double b) { return std::fmax(a, b); }
inline double min(float a, double b) { return std::fmin(a, b); }
inline double max(float a, double b) { return std::fmax(a, b); }
inline double min(double a, float b) { return std::fmin(a, b); }
inline double max(double a, float b) { return std::fmax(a, b); }
inline unsigned umin(unsigned a, unsigned b) { return min(a, b); }
inline unsigned umax(unsigned a, unsigned b) { return max(a, b); }
inline long long llmin(long long a, long long b) { return min(a, b); }
inline long long llmax(long long a, long long b) { return max(a, b); }
inline unsigned long long ullmin(unsigned long long a, unsigned long long b) { return min(a, b); }
inline unsigned long long ullmax(unsigned long long a, unsigned long long b) { return max(a, b); }

inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
inline float __fdividef(float a, float b) { return a / b; }
inline float fdividef(float a, float b) { return a / b; }
inline float __frsqrt_rn(float x) { return static_cast<float>(1 / std::sqrt(double{x})); }

// Templates, so that they give way in a C library that has them too.
template <class = void>
double rsqrt(double x) {
  return 1 / std::sqrt(x);
}
template <class = void>
float rsqrtf(float x) {
  return __frsqrt_rn(x);
}
template <class = void>
double sinpi(double x) {
  return gpuduel::simulator::sin_of_half_turns(x);
}
template <class = void>
double cospi(double x) {
  return gpuduel::simulator::cos_of_half_turns(x);
}
template <class = void>
float sinpif(float x) {
  return static_cast<float>(sinpi(x));
}
template <class = void>
float cospif(float x) {
  return static_cast<float>(cospi(x));
}

inline void sincospi(double x, double* sine, double* cosine) {
  *sine = sinpi(x);
  *cosine = cospi(x);
}
inline void sincospif(float x, float* sine, float* cosine) {
  *sine = sinpif(x);
  *cosine = cospif(x);
}

}  // namespace simulated_cuda

// Macros, because the C library declares these names without defining them.
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf powf
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __sincosf sincosf
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, bugprone-macro-parentheses)
