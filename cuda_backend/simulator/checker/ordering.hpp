// Which accesses happen before which. One clock ticks at every block, barrier, __syncwarp and fence, so
// that most questions are a comparison of two times.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "simulator/engine.hpp"
#include "simulator/host_api.hpp"

namespace gpuduel::simulator {

using Time = std::uint32_t;

/// The time of an asynchronous copy that has not been waited for, which nothing comes after.
inline constexpr Time in_flight = ~Time{0};

/// Time 0 means that there was none.
struct Access {
  Time time;
  std::uint32_t thread : 10;
  std::uint32_t is_atomic : 1;
  std::uint32_t site : 21;
};

class Ordering {
 public:
  Time now() const { return now_; }
  Time launch_start() const { return launch_start_; }
  Time block_start() const { return block_start_; }

  /// Only between launches, and with every recorded access forgotten.
  void restart_clock() { *this = {}; }

  void begin_launch();
  void begin_block();
  void pass_barrier();
  void join_lanes(unsigned warp, unsigned lanes);
  /// What one lane has learnt from a flag, it can pass on by any warp operation.
  void share_fences(unsigned warp, unsigned lanes);
  void fence(unsigned thread, FenceScope scope);

  /// An atomic passes on the fences that its thread knows of to whoever later reads that address.
  void read_flag(unsigned thread, const void* flag);
  void write_flag(unsigned thread, const void* flag);
  bool carries_fence(const void* flag) const { return fence_in_flag_.contains(flag); }

  /// Whether launches, barriers, __syncwarp or its own program put `earlier` before what `thread` of the
  /// running block does now. Everything before the `horizon` is over.
  [[gnu::always_inline]] bool precedes(Access earlier, unsigned thread, Time horizon) const {
    if (earlier.time < horizon) return true;
    if (earlier.time < block_start_) return false;
    if (earlier.time < last_barrier_) return true;
    if (earlier.thread == thread) return earlier.time != in_flight;
    if (earlier.thread / warpSize != thread / warpSize) return false;
    return earlier.time < warp_joins_[thread / warpSize] ||
           earlier.time < lane_joins_[thread][earlier.thread % warpSize];
  }

  /// Whether a fence after `earlier` has reached `thread` through a flag.
  bool is_fenced(Access earlier, unsigned thread) const;

  /// The block of this launch that ran at `time`.
  uint3 block_at(Time time) const { return block_running_at(time)->index; }

 private:
  static constexpr unsigned most_threads = cudaDeviceProp{}.maxThreadsPerBlock;

  struct Block {
    Time start;
    uint3 index;
  };

  struct Fence {
    Time time;
    unsigned thread;
    FenceScope scope;
    /// It covers its thread's accesses, and those of its warp and its block from before these times.
    Time warp_before;
    Time block_before;
  };

  /// Fences are known by their times alone: to know of one is to know of all that came earlier. That can
  /// miss a race, but never reports a false one.
  struct KnownFences {
    /// The latest by this thread, or by one that it has since met.
    Time made = 0;
    /// The latest that a flag has brought.
    Time received = 0;

    void include(KnownFences other) {
      made = std::max(made, other.made);
      received = std::max(received, other.received);
    }
  };

  std::vector<Block>::const_iterator block_running_at(Time time) const;

  Time now_ = 1;
  Time launch_start_ = 1;
  Time block_start_ = 1;
  Time last_barrier_ = 1;
  /// When each warp last met whole.
  std::array<Time, most_threads / warpSize> warp_joins_{};
  /// For each thread, up to when it has seen each lane of its warp, through meetings of some lanes.
  std::array<std::array<Time, warpSize>, most_threads> lane_joins_{};
  std::array<KnownFences, most_threads> known_{};

  // Of this launch, in the order of their times.
  std::vector<Block> blocks_;
  std::vector<Fence> fences_;
  std::unordered_map<const void*, Time> fence_in_flag_;
};

}  // namespace gpuduel::simulator
