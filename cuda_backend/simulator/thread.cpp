#include "thread.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include <gpuduel/workspace.hpp>

#include "errors.hpp"

namespace gpuduel::simulator {
namespace {

template <class Visit>
void for_lanes(Thread* warp, unsigned lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(warp[std::countr_zero(lanes)]);
}

/// Values are 32-bit numbers, widened with their sign.
std::int64_t combine(WarpOp op, std::int64_t a, std::int64_t b) {
  switch (op) {
    case WarpOp::add: return a + b;
    case WarpOp::min: return std::min(a, b);
    case WarpOp::max: return std::max(a, b);
    case WarpOp::bit_and: return a & b;
    case WarpOp::bit_xor: return a ^ b;
    default: return a | b;
  }
}

void match(Thread* warp, unsigned lanes) {
  while (lanes != 0) {
    const std::uint64_t value = warp[std::countr_zero(lanes)].value;
    unsigned equal = 0;
    for_lanes(warp, lanes, [&](const Thread& lane) { equal |= lane.value == value ? lane.bit() : 0; });
    for_lanes(warp, equal, [&](Thread& lane) { lane.result = equal; });
    lanes &= ~equal;
  }
}

const char* name_of(WarpOp op) {
  switch (op) {
    case WarpOp::sync: return "__syncwarp";
    case WarpOp::shuffle: return "a shuffle";
    case WarpOp::ballot: return "a vote";
    case WarpOp::match: return "a match";
    default: return "a warp reduction";
  }
}

std::string state_of(const Thread& thread) {
  if (thread.waiting == Waiting::nothing) return "returned";
  if (thread.waiting == Waiting::warp)
    return text("at ", name_of(thread.op), " with mask 0x", std::hex, thread.mask);
  const std::string_view file = thread.site.file;
  return text("at __syncthreads in ", file.substr(file.rfind('/') + 1), ':', thread.site.line);
}

/// Such as "0-15, 32, 34".
std::string ranges_of(const std::vector<int>& numbers) {
  constexpr int most_ranges = 4;
  std::string ranges;
  int count = 0;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    if (count++ == most_ranges) return text(ranges, " and ", numbers.size() - first, " more");
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    ranges += text(first == 0 ? "" : ", ", numbers[first]);
    if (last > first) ranges += text('-', numbers[last]);
  }
  return ranges;
}

}  // namespace

void resolve(Thread* warp, unsigned lanes) {
  const Thread& first = warp[std::countr_zero(lanes)];
  if (first.op == WarpOp::shuffle) {
    constexpr std::uint64_t undefined = std::uint64_t{poison_word} << 32 | poison_word;
    for_lanes(warp, lanes, [&](Thread& lane) {
      lane.result = (lanes >> lane.source & 1) != 0 ? warp[lane.source].value : undefined;
    });
  } else if (first.op == WarpOp::match) {
    match(warp, lanes);
  } else if (first.op == WarpOp::ballot) {
    std::uint64_t votes = 0;
    for_lanes(warp, lanes, [&](const Thread& lane) { votes |= lane.value << lane.lane(); });
    for_lanes(warp, lanes, [&](Thread& lane) { lane.result = votes; });
  } else if (first.op != WarpOp::sync) {
    auto total = static_cast<std::int64_t>(first.value);
    for_lanes(warp, lanes & (lanes - 1), [&](const Thread& lane) {
      total = combine(first.op, total, static_cast<std::int64_t>(lane.value));
    });
    for_lanes(warp, lanes, [&](Thread& lane) { lane.result = total; });
  }
}

std::string describe_waits(std::span<const Thread> threads) {
  using Group = std::pair<std::string, std::vector<int>>;
  std::vector<Group> groups;
  for (const Thread& thread : threads) {
    const std::string state = state_of(thread);
    auto group = std::ranges::find(groups, state, &Group::first);
    if (group == groups.end()) group = groups.insert(group, {state, {}});
    group->second.push_back(thread.number);
  }
  const bool in_warp = std::ranges::find(threads, Waiting::warp, &Thread::waiting) != threads.end();
  std::string message = in_warp ? "deadlock" : "divergent barrier";
  const char* separator = ": ";
  for (const auto& [state, numbers] : groups) {
    message += text(separator, numbers.size() == 1 ? "thread " : "threads ", ranges_of(numbers), ' ', state);
    separator = "; ";
  }
  return message;
}

}  // namespace gpuduel::simulator
