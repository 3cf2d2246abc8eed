// What a CPU reference needs beyond plain loops.
#pragma once

#include <bit>
#include <cstdint>
#include <functional>

#include <gpuduel/array.hpp>

namespace gpuduel {

enum class Subnormals { flush, keep };

/// Sets this thread to round to nearest and to treat subnormals as told, and restores the caller's mode.
/// A contract's `reference` already runs under Subnormals::flush, as the GPUs do.
class FloatMode {
 public:
  explicit FloatMode(Subnormals subnormals);
  ~FloatMode();
  FloatMode(const FloatMode&) = delete;
  FloatMode& operator=(const FloatMode&) = delete;

 private:
  std::uint64_t saved_;
};

/// Calls `body(begin, end)` on ranges that cover [0, count), in the caller's float mode. It uses several
/// threads when `count` items of about `cost` operations each are worth it.
void parallel_for(Index count, Index cost, const std::function<void(Index begin, Index end)>& body);

/// NumPy's order, whatever the float mode: -0 ties with +0, subnormals count, and every NaN is last.
constexpr Index sort_rank(float value) {
  constexpr Index infinity = 0x7f800000;
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const Index magnitude = bits & 0x7fffffffU;
  if (magnitude > infinity) return infinity + 1;
  return bits >> 31 == 0 ? magnitude : -magnitude;
}
constexpr Index sort_rank(std::int32_t value) { return value; }
constexpr Index sort_rank(std::uint32_t value) { return value; }

}  // namespace gpuduel
