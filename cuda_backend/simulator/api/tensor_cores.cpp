#include "simulator/tensor_cores.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "simulator/engine.hpp"
#include "simulator/narrow_float.hpp"

namespace gpuduel::simulator {
namespace {

constexpr int terms = 16;
using Factors = std::array<double, terms>;

struct Matrices {
  std::array<Factors, 16> rows_of_a;
  std::array<Factors, 8> columns_of_b;
};

void unpack(unsigned pair, Factors& factors, unsigned first) {
  for (const unsigned i : {0U, 1U}) {
    const double value = widen(static_cast<std::uint16_t>(pair >> 16 * i), half_format);
    factors[first + i] = std::abs(value) < 0x1p-14 ? 0 : value;
  }
}

/// What the last of a float's 24 bits is worth at this size.
double last_place(double size) { return size == 0 ? 1 : std::ldexp(1.0, std::ilogb(size) - 23); }

double truncated(double value, double place) {
  return static_cast<double>(static_cast<std::int64_t>(value / place)) * place;
}

float add_products(double start, const Factors& row, const Factors& column) {
  double largest = std::abs(start);
  for (int i = 0; i < terms; ++i) largest = std::max(largest, std::abs(row[i] * column[i]));
  const double place = last_place(largest);
  double sum = truncated(start, place);
  for (int i = 0; i < terms; ++i) sum += truncated(row[i] * column[i], place);
  return static_cast<float>(truncated(sum, last_place(sum)));
}

}  // namespace

void multiply_add_halves(float (&sums)[4], const unsigned (&a)[4], const unsigned (&b)[2]) {
  // Lane 0 lends its own for the whole warp to fill and read.
  Matrices own;
  const std::uint64_t address = meet_warp(WarpOp::shuffle, ~0U, std::bit_cast<std::uint64_t>(&own), 0);
  Matrices& all = *std::bit_cast<Matrices*>(address);
  const auto wait_for_warp = [] { meet_warp(WarpOp::ballot, ~0U, 0); };

  const unsigned group = current_lane() / 4;
  const unsigned pair = current_lane() % 4 * 2;
  for (unsigned i = 0; i < 4; ++i) unpack(a[i], all.rows_of_a[group + i % 2 * 8], pair + i / 2 * 8);
  for (unsigned i = 0; i < 2; ++i) unpack(b[i], all.columns_of_b[group], pair + i * 8);
  wait_for_warp();
  for (unsigned i = 0; i < 4; ++i)
    sums[i] = add_products(sums[i], all.rows_of_a[group + i / 2 * 8], all.columns_of_b[pair + i % 2]);
  wait_for_warp();
}

}  // namespace gpuduel::simulator
