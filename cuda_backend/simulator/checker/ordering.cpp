#include "checker/ordering.hpp"

#include <bit>
#include <span>

namespace gpuduel::simulator {
namespace {

template <class Visit>
void for_threads(unsigned warp, unsigned lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(warp * warpSize + std::countr_zero(lanes));
}

}  // namespace

void Ordering::begin_launch() {
  launch_start_ = ++now_;
  blocks_.clear();
  if (fences_.empty()) return;
  fences_.clear();
  fence_in_flag_ = {};
  known_ = {};
}

void Ordering::begin_block() {
  last_barrier_ = block_start_ = ++now_;
  blocks_.push_back({now_, blockIdx});
  if (!fences_.empty()) known_ = {};
}

void Ordering::pass_barrier() {
  last_barrier_ = ++now_;
  if (fences_.empty()) return;
  const std::span threads(known_.data(), std::size_t{blockDim.x} * blockDim.y * blockDim.z);
  KnownFences all;
  for (const KnownFences known : threads) all.include(known);
  std::ranges::fill(threads, all);
}

void Ordering::join_lanes(unsigned warp, unsigned lanes) {
  ++now_;
  if (lanes == ~0U) {
    warp_joins_[warp] = now_;
  } else {
    std::array<Time, warpSize> seen{};
    for_threads(warp, lanes, [&](unsigned thread) {
      for (unsigned lane = 0; lane < warpSize; ++lane)
        seen[lane] = std::max(seen[lane], lane_joins_[thread][lane]);
      seen[thread % warpSize] = now_;
    });
    for_threads(warp, lanes, [&](unsigned thread) { lane_joins_[thread] = seen; });
  }
}

void Ordering::share_fences(unsigned warp, unsigned lanes) {
  if (fences_.empty()) return;
  KnownFences all;
  for_threads(warp, lanes, [&](unsigned thread) { all.include(known_[thread]); });
  for_threads(warp, lanes, [&](unsigned thread) { known_[thread] = all; });
}

void Ordering::fence(unsigned thread, FenceScope scope) {
  KnownFences& known = known_[thread];
  known.made = ++now_;
  fences_.push_back(
      {.time = now_,
       .thread = thread,
       .scope = scope,
       .warp_before = std::max(warp_joins_[thread / warpSize], lane_joins_[thread][thread % warpSize]),
       .block_before = std::max(last_barrier_, known.received)});
}

void Ordering::read_flag(unsigned thread, const void* flag) {
  if (fence_in_flag_.empty()) return;
  if (const auto found = fence_in_flag_.find(flag); found != fence_in_flag_.end())
    known_[thread].include({.received = found->second});
}

void Ordering::write_flag(unsigned thread, const void* flag) {
  const Time latest = std::max(known_[thread].made, known_[thread].received);
  if (latest == 0) return;
  Time& carried = fence_in_flag_[flag];
  carried = std::max(carried, latest);
}

bool Ordering::is_fenced(Access earlier, unsigned thread) const {
  Time last = known_[thread].received;
  if (last <= earlier.time) return false;
  const bool is_in_this_block = earlier.time >= block_start_;
  if (!is_in_this_block) last = std::min(last, std::next(block_running_at(earlier.time))->start);

  auto fence = std::ranges::upper_bound(fences_, earlier.time, {}, &Fence::time);
  for (; fence != fences_.end() && fence->time <= last; ++fence) {
    if (fence->scope == FenceScope::block && !is_in_this_block) continue;
    if (fence->thread == earlier.thread || earlier.time < fence->block_before) return true;
    if (fence->thread / warpSize == earlier.thread / unsigned{warpSize} && earlier.time < fence->warp_before)
      return true;
  }
  return false;
}

std::vector<Ordering::Block>::const_iterator Ordering::block_running_at(Time time) const {
  return std::prev(std::ranges::upper_bound(blocks_, time, {}, &Block::start));
}

}  // namespace gpuduel::simulator
