// Floats of 16 bits, alone and in pairs: what half and bfloat16 share. Each operation works in double and
// rounds once.
#pragma once

#include <cfenv>
#include <compare>
#include <cstdint>
#include <type_traits>

namespace gpuduel::simulator {

/// A format is named by the bits of its fraction.
inline constexpr int half_format = 10;
inline constexpr int bfloat16_format = 7;

double widen(std::uint16_t bits, int format);
std::uint16_t narrow(double value, int format, int rounding = FE_TONEAREST);

/// a × b + c, as a double that rounds to the same 16 bits as the exact sum.
double narrow_fma(double a, double b, double c);

template <int format>
struct NarrowFloat {
  std::uint16_t bits;

  NarrowFloat() = default;
  template <class Number>
    requires std::is_arithmetic_v<Number>
  NarrowFloat(Number value) : bits(narrow(static_cast<double>(value), format)) {}

  static NarrowFloat from_bits(std::uint16_t bits) {
    NarrowFloat number;
    number.bits = bits;
    return number;
  }

  double exact() const { return widen(bits, format); }
  operator float() const { return static_cast<float>(exact()); }

  friend NarrowFloat operator-(NarrowFloat a) { return from_bits(a.bits ^ 0x8000); }
  friend NarrowFloat operator+(NarrowFloat a, NarrowFloat b) { return a.exact() + b.exact(); }
  friend NarrowFloat operator-(NarrowFloat a, NarrowFloat b) { return a.exact() - b.exact(); }
  friend NarrowFloat operator*(NarrowFloat a, NarrowFloat b) { return a.exact() * b.exact(); }
  friend NarrowFloat operator/(NarrowFloat a, NarrowFloat b) { return a.exact() / b.exact(); }
  friend bool operator==(NarrowFloat a, NarrowFloat b) { return a.exact() == b.exact(); }
  friend std::partial_ordering operator<=>(NarrowFloat a, NarrowFloat b) { return a.exact() <=> b.exact(); }

  NarrowFloat& operator+=(NarrowFloat other) { return *this = *this + other; }
  NarrowFloat& operator-=(NarrowFloat other) { return *this = *this - other; }
  NarrowFloat& operator*=(NarrowFloat other) { return *this = *this * other; }
  NarrowFloat& operator/=(NarrowFloat other) { return *this = *this / other; }
};

template <int format>
struct alignas(4) NarrowPair {
  NarrowFloat<format> x, y;

  friend NarrowPair operator-(NarrowPair a) { return {-a.x, -a.y}; }
  friend NarrowPair operator+(NarrowPair a, NarrowPair b) { return {a.x + b.x, a.y + b.y}; }
  friend NarrowPair operator-(NarrowPair a, NarrowPair b) { return {a.x - b.x, a.y - b.y}; }
  friend NarrowPair operator*(NarrowPair a, NarrowPair b) { return {a.x * b.x, a.y * b.y}; }
  friend NarrowPair operator/(NarrowPair a, NarrowPair b) { return {a.x / b.x, a.y / b.y}; }
  friend bool operator==(NarrowPair a, NarrowPair b) = default;

  NarrowPair& operator+=(NarrowPair other) { return *this = *this + other; }
  NarrowPair& operator-=(NarrowPair other) { return *this = *this - other; }
  NarrowPair& operator*=(NarrowPair other) { return *this = *this * other; }
  NarrowPair& operator/=(NarrowPair other) { return *this = *this / other; }
};

}  // namespace gpuduel::simulator
