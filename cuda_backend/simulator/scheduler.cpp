// Runs one block. Threads run one after another on one fiber until one has to wait, which then keeps that
// fiber. A warp goes as far as it can before the next starts, so a missing barrier shows.
#include "scheduler.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <vector>

#include <gpuduel/error.hpp>

#include "errors.hpp"
#include "fiber.hpp"
#include "observer.hpp"
#include "order.hpp"
#include "publications.hpp"
#include "thread.hpp"

namespace gpuduel::simulator {
namespace {

constexpr unsigned most_threads = cudaDeviceProp{}.maxThreadsPerBlock;

/// A block that pauses for so many rounds is taken to wait for ever.
constexpr int most_rounds = 20'000;

template <class T>
class Stack {
 public:
  bool empty() const { return size_ == 0; }
  void clear() { size_ = 0; }
  void push(T* item) { items_[size_++] = item; }
  T* pop() { return items_[--size_]; }

 private:
  std::size_t size_ = 0;
  std::array<T*, most_threads> items_{};
};

bool operator==(Site a, Site b) {
  return a.line == b.line && (a.file == b.file || std::strcmp(a.file, b.file) == 0);
}

struct Warp {
  /// The lanes that have not returned.
  unsigned alive = 0;
  /// The lanes that wait in a warp's operation.
  unsigned arrived = 0;
};

class Scheduler {
 public:
  void prepare(const Call& call, ThreadOrder order) {
    call_ = call;
    count_ = 0;
    for (unsigned z = 0; z < blockDim.z; ++z) {
      for (unsigned y = 0; y < blockDim.y; ++y) {
        for (unsigned x = 0; x < blockDim.x; ++x, ++count_) {
          threads_[count_].index = {x, y, z};
          threads_[count_].number = static_cast<std::uint16_t>(count_);
        }
      }
    }
    Walk lanes(order, warpSize);
    for (unsigned& lane : lane_order_) lane = static_cast<unsigned>(lanes.next());
    Walk warps(order, warp_count());
    for (unsigned placed = 0; placed < count_;) {
      const std::uint64_t first = warps.next() * warpSize;
      for (const unsigned lane : lane_order_) {
        if (first + lane < count_) order_[placed++] = &threads_[first + lane];
      }
    }
  }

  std::optional<Failure> run_block() {
    for (unsigned warp = 0; warp < warp_count(); ++warp) {
      warps_[warp] = {.alive = ~0U >> (warpSize - std::min<unsigned>(count_ - warp * warpSize, warpSize))};
    }
    started_ = returned_ = at_barrier_ = 0;
    votes_ = rounds_ = 0;
    running_ = &host_;
    switch_to(idle_fiber());
    running_thread = nullptr;
    if (returned_ == count_) return {};

    if (!failure_) {
      const auto is_waiting = [](const Thread& thread) { return thread.waiting != Waiting::nothing; };
      failure_ = {": " + describe_waits({threads_.data(), count_}), FaultKind::barrier,
                  std::ranges::find_if(threads_, is_waiting)->code};
    }
    drop_threads();
    return std::exchange(failure_, {});
  }

  static Thread& current() {
    if (running_thread == nullptr) fail("host code called a function that only kernels may call");
    return *running_thread;
  }

  /// Ends the launch here. Hooks may not throw, and the observer wants this thread's stack for the line.
  template <class... Parts>
  [[noreturn, gnu::noinline]] void stop(std::optional<FaultKind> kind, cudaError_t status,
                                        const Parts&... parts) {
    if (!is_in_kernel()) throw DeviceError(text(parts...));
    running_thread = nullptr;
    failure_ = {.problem = text(", thread ", coordinates(threadIdx), ": ", parts...), .status = status};
    if (kind) record_failure(*kind, failure_->problem, nullptr);
    switch_to(host_);
    std::abort();
  }

  int meet_block(bool vote, Site site, CodeAddress code) {
    Thread& self = current();
    self.site = site;
    self.code = code;
    self.waiting = Waiting::block;
    if (at_barrier_ == 0) {
      barrier_ = site;
      barrier_code_ = code;
    }
    if (site == barrier_) ++at_barrier_;
    votes_ += vote ? 1 : 0;
    if (at_barrier_ + returned_ == count_) open_barrier();
    wait(self);
    return tally_;
  }

  std::uint64_t meet_warp(WarpOp op, unsigned mask, std::uint64_t value, unsigned source, CodeAddress code) {
    Thread& self = current();
    if ((mask & self.bit()) == 0) fail_not_in_mask(mask);
    self.code = code;
    self.op = op;
    self.mask = mask;
    self.value = value;
    self.source = source;
    self.waiting = Waiting::warp;
    Warp& warp = warps_[self.warp()];
    warp.arrived |= self.bit();
    if ((mask & warp.alive & ~warp.arrived) == 0) complete(self);
    wait(self);
    return self.result;
  }

  /// Lets every other thread go as far as it can.
  std::uint64_t step_aside(Waiting reason, Site site) {
    Thread& self = current();
    if (reason == Waiting::turn && rounds_ > most_rounds) {
      stop(FaultKind::barrier, cudaErrorLaunchFailure,
           "deadlock: it waits for something that never comes; a block may wait only for blocks that started "
           "before it");
    }
    self.waiting = reason;
    self.site = site;
    wait(self);
    return self.result;
  }

 private:
  unsigned warp_count() const { return (count_ + warpSize - 1) / warpSize; }

  [[noreturn, gnu::noinline]] void fail_not_in_mask(unsigned mask) {
    stop(FaultKind::barrier, cudaErrorLaunchFailure, "its own lane is not in its mask 0x", std::hex, mask);
  }

  void wake(Thread& thread) {
    thread.waiting = Waiting::nothing;
    ready_.push(&thread);
  }

  /// Threads that have returned count as having arrived, as on a GPU.
  [[gnu::noinline]] void open_barrier() {
    if (observer != nullptr) observer->pass_barrier(barrier_code_, returned_);
    at_barrier_ = 0;
    tally_ = std::exchange(votes_, 0);
    for (unsigned i = count_; i-- > 0;) {
      if (returned_ == 0 || order_[i]->waiting == Waiting::block) wake(*order_[i]);
    }
  }

  /// Finishes the operation that `one` waits in, if every lane that it names has come to the same.
  [[gnu::noinline]] void complete(const Thread& one) {
    Warp& warp = warps_[one.warp()];
    Thread* const lanes = &threads_[one.number - one.lane()];
    const unsigned needed = one.mask & warp.alive;
    if ((needed & ~warp.arrived) != 0) return;
    for (unsigned left = needed; left != 0; left &= left - 1) {
      const Thread& other = lanes[std::countr_zero(left)];
      if (other.mask != one.mask || other.op != one.op) return;
    }
    resolve(lanes, needed);
    if (observer != nullptr) observer->join_lanes(one.warp(), one.mask, one.op);
    warp.arrived &= ~needed;
    for (unsigned i = warpSize; i-- > 0;) {
      if ((needed >> lane_order_[i] & 1) != 0) wake(lanes[lane_order_[i]]);
    }
  }

  /// Lanes that have returned are not waited for.
  void retire(const Thread& thread) {
    ++returned_;
    Warp& warp = warps_[thread.warp()];
    warp.alive &= ~thread.bit();
    for (unsigned left = warp.arrived; left != 0; left &= (left - 1) & warp.arrived) {
      complete(threads_[thread.number - thread.lane() + std::countr_zero(left)]);
    }
    if (at_barrier_ != 0 && at_barrier_ + returned_ == count_) open_barrier();
  }

  /// Wakes the threads that stepped aside. Those that asked for the active lanes learn who asked with them.
  void start_round() {
    for (unsigned i = 0; i < count_; ++i) {
      Thread& thread = threads_[i];
      if (thread.waiting != Waiting::active_lanes) continue;
      thread.result = 0;
      for (unsigned j = i - thread.lane(); j < count_ && threads_[j].warp() == thread.warp(); ++j) {
        const Thread& other = threads_[j];
        if (other.waiting == Waiting::active_lanes && other.site == thread.site) thread.result |= other.bit();
      }
    }
    bool paused = false;
    for (unsigned i = count_; i-- > 0;) {
      Thread& thread = *order_[i];
      paused = paused || thread.waiting == Waiting::turn;
      if (thread.waiting == Waiting::turn || thread.waiting == Waiting::active_lanes) wake(thread);
    }
    if (!paused) return;
    ++rounds_;
    advance_earlier_blocks();
  }

  static void enter(Thread& thread) {
    running_thread = &thread;
    threadIdx = thread.index;
  }

  Fiber& resume_ready() {
    enter(*ready_.pop());
    return *running_thread->fiber;
  }

  [[gnu::noinline]] Fiber& when_none_is_ready() {
    if (started_ < count_) return idle_fiber();
    if (returned_ < count_) start_round();
    return ready_.empty() ? host_ : resume_ready();
  }

  Fiber& idle_fiber() { return idle_.empty() ? fibers_.emplace_back(work, fibers_.size()) : *idle_.pop(); }

  [[gnu::always_inline]] void switch_to(Fiber& next) {
    if (&next != running_) std::exchange(running_, &next)->switch_to(next);
  }

  [[gnu::always_inline]] void pass_on() { switch_to(ready_.empty() ? when_none_is_ready() : resume_ready()); }

  [[gnu::always_inline]] void wait(Thread& self) {
    self.fiber = running_;
    pass_on();
  }

  /// Returns false after a fault.
  bool start_threads() {
    try {
      while (started_ < count_ && ready_.empty()) {
        Thread& thread = *order_[started_++];
        thread.stack_top = __builtin_frame_address(0);
        enter(thread);
        call_.caller(call_.kernel, call_.arguments);
        retire(thread);
      }
      return true;
    } catch (const std::exception& error) {
      running_thread = nullptr;
      failure_ = {text(", thread ", coordinates(threadIdx), ": ", error.what()), FaultKind::launch};
      return false;
    }
  }

  static void work();

  /// Device code has no destructors that matter, so stacks are dropped as they are.
  void drop_threads() {
    ready_.clear();
    idle_.clear();
    fibers_.clear();
    for (Thread& thread : threads_) thread.waiting = Waiting::nothing;
  }

  Call call_;
  Fiber* running_ = nullptr;
  unsigned count_ = 0;
  unsigned started_ = 0;
  unsigned returned_ = 0;
  int rounds_ = 0;

  Site barrier_;
  CodeAddress barrier_code_ = nullptr;
  unsigned at_barrier_ = 0;
  int votes_ = 0;
  int tally_ = 0;

  std::array<Warp, most_threads / warpSize> warps_;
  std::array<unsigned, warpSize> lane_order_{};
  std::array<Thread*, most_threads> order_{};
  std::array<Thread, most_threads> threads_;
  Stack<Thread> ready_;
  Stack<Fiber> idle_;
  Fiber host_;
  std::deque<Fiber> fibers_;
  std::optional<Failure> failure_;
};

Scheduler scheduler;

void Scheduler::work() {
  while (scheduler.start_threads()) {
    scheduler.idle_.push(scheduler.running_);
    scheduler.pass_on();
  }
  scheduler.switch_to(scheduler.host_);
}

}  // namespace

void prepare_blocks(const Call& call, ThreadOrder order) { scheduler.prepare(call, order); }
std::optional<Failure> run_block() { return scheduler.run_block(); }
unsigned current_thread() { return Scheduler::current().number; }
unsigned current_lane() { return Scheduler::current().lane(); }

int meet_block(bool vote, Site site) { return scheduler.meet_block(vote, site, __builtin_return_address(0)); }

std::uint64_t meet_warp(WarpOp op, unsigned mask, std::uint64_t value, unsigned source) {
  return scheduler.meet_warp(op, mask, value, source, __builtin_return_address(0));
}

unsigned lanes_at(Site site) {
  return static_cast<unsigned>(scheduler.step_aside(Waiting::active_lanes, site));
}
void yield() { scheduler.step_aside(Waiting::turn, {}); }

void abandon_launch(const char* problem) { scheduler.stop({}, cudaErrorLaunchFailure, problem); }

void fail(const char* problem) { scheduler.stop(FaultKind::launch, cudaErrorLaunchFailure, problem); }

void fail_outside(const char* what, std::int64_t index, std::int64_t size) {
  scheduler.stop(FaultKind::out_of_bounds, cudaErrorLaunchFailure, what, ' ', index, " is outside [0, ", size,
                 ')');
}

void fail_misaligned(std::size_t alignment) {
  scheduler.stop(FaultKind::out_of_bounds, cudaErrorLaunchFailure,
                 "misaligned address: this access needs a multiple of ", alignment, " bytes");
}

extern "C" void gpuduel_fail_assertion(const char* condition, const char* file, unsigned line,
                                       const char* function) noexcept {
  if (is_in_kernel())
    scheduler.stop(FaultKind::launch, cudaErrorAssert, "assert(", condition, ") failed at ", file, ':', line);
  std::fprintf(stderr, "%s:%u: %s: Assertion `%s' failed.\n", file, line, function, condition);
  std::abort();
}

}  // namespace gpuduel::simulator
