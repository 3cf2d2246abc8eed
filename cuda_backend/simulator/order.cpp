#include "order.hpp"

#include <charconv>
#include <cstdlib>
#include <map>
#include <numeric>
#include <string_view>

#include <gpuduel/error.hpp>

#include "errors.hpp"

namespace gpuduel::simulator {
namespace {

using Kind = ThreadOrder::Kind;

std::optional<ThreadOrder> order_from_code;
std::map<std::string, std::uint64_t, std::less<>> launch_counts;

}  // namespace

/// The finaliser of Vigna's SplitMix64.
std::uint64_t scrambled(std::uint64_t value) {
  value += 0x9e3779b97f4a7c15U;
  value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9U;
  value = (value ^ value >> 27) * 0x94d049bb133111ebU;
  return value ^ value >> 31;
}

Walk::Walk(ThreadOrder order, std::uint64_t count) : count_(count) {
  if (order.kind == Kind::backwards) position_ = step_ = count - 1;
  if (order.kind != Kind::seeded) return;
  const std::uint64_t random = scrambled(scrambled(order.seed) + count);
  position_ = random % count;
  step_ = scrambled(random) % count;
  while (std::gcd(step_, count) != 1) ++step_;
}

void set_thread_order(std::optional<ThreadOrder> order) {
  const std::scoped_lock lock(device_mutex());
  order_from_code = order;
}

ThreadOrder chosen_order() {
  const std::scoped_lock lock(device_mutex());
  if (order_from_code) return *order_from_code;
  const char* const variable = std::getenv("GPUDUEL_SIM_ORDER");
  const std::string_view name = variable == nullptr ? "" : variable;
  if (name.empty() || name == "varied") return {};
  if (name == "forwards") return {Kind::forwards};
  if (name == "backwards") return {Kind::backwards};
  std::uint64_t seed = 0;
  const char* const end = variable + name.size();
  if (const auto read = std::from_chars(variable, end, seed); read.ec == std::errc{} && read.ptr == end)
    return {Kind::seeded, seed};
  throw InputError(text("GPUDUEL_SIM_ORDER is '", name,
                        "'; choose from varied, forwards, backwards, or a number as a seed"));
}

void restart_orders() {
  const std::scoped_lock lock(device_mutex());
  for (auto& [kernel, count] : launch_counts) count = 0;
}

ThreadOrder next_order(std::string_view kernel) {
  const ThreadOrder order = chosen_order();
  if (order.kind != Kind::varied) return order;
  auto entry = launch_counts.find(kernel);
  if (entry == launch_counts.end()) entry = launch_counts.emplace(kernel, 0).first;
  const std::uint64_t earlier_launches = entry->second++;
  // Backwards first, because code that lacks a barrier most often works forwards.
  if (earlier_launches < 2) return {earlier_launches == 0 ? Kind::backwards : Kind::forwards};
  return {Kind::seeded, earlier_launches};
}

}  // namespace gpuduel::simulator
