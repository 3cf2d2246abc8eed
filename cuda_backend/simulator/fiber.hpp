// A stack to run on. Boost's bare switch is used because its fiber class tells AddressSanitizer nothing
// unless Boost was built for it, and unwinds stacks that a failed launch only wants to drop.
#pragma once

#include <unistd.h>

#include <cstddef>
#include <utility>

#include <boost/context/detail/fcontext.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>

#include "scheduler.hpp"

#if defined(__SANITIZE_ADDRESS__)
#define GPUDUEL_HAS_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define GPUDUEL_HAS_ASAN
#endif
#endif

#ifdef GPUDUEL_HAS_ASAN
#include <sanitizer/asan_interface.h>
#endif

namespace gpuduel::simulator {

class Fiber {
 public:
  /// The caller's own stack.
  Fiber() = default;

  /// `work` never returns. Stacks start at different offsets by `number`, or they would share cache sets.
  Fiber(void (*work)(), std::size_t number) : work_(work), stack_(Stacks(thread_stack_bytes).allocate()) {
    size_ = stack_.size - number * 448 % 4096;
    bottom_ = static_cast<char*>(stack_.sp) - stack_.size;
    context_ = boost::context::detail::make_fcontext(
        const_cast<char*>(static_cast<const char*>(bottom_)) + size_, size_, begin);
  }

  ~Fiber() {
    if (stack_.sp == nullptr) return;
#ifdef GPUDUEL_HAS_ASAN
    __asan_unpoison_memory_region(bottom_, size_);
#endif
    Stacks(thread_stack_bytes).deallocate(stack_);
  }

  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  /// Call it on the running fiber. It returns when another switches back.
  [[gnu::always_inline]] void switch_to(Fiber& next) {
    next_ = &next;
#ifdef GPUDUEL_HAS_ASAN
    __sanitizer_start_switch_fiber(&fake_stack_, next.bottom_, next.size_);
#endif
    if (next.work_ != nullptr) {
      boost::context::detail::jump_fcontext(next.context_, this);
    } else {
      // This one ends in a return rather than a jump, so the processor still predicts the returns after it.
      boost::context::detail::ontop_fcontext(next.context_, this, arrive);
    }
  }

 private:
  /// Boost's own page_size needs static thread-local storage, which a Python module may not get.
  struct StackTraits : boost::context::stack_traits {
    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method)
    static std::size_t page_size() { return sysconf(_SC_PAGESIZE); }
  };

  using Stacks = boost::context::basic_protected_fixedsize_stack<StackTraits>;
  using Transfer = boost::context::detail::transfer_t;

  /// Runs on the stack that was switched to.
  [[gnu::no_sanitize_address]] static Transfer arrive(Transfer transfer) {
    Fiber& left = *static_cast<Fiber*>(transfer.data);
    left.context_ = transfer.fctx;
#ifdef GPUDUEL_HAS_ASAN
    __sanitizer_finish_switch_fiber(left.next_->fake_stack_, &left.bottom_, &left.size_);
#endif
    return transfer;
  }

  [[gnu::no_sanitize_address]] static void begin(Transfer transfer) {
    Fiber& self = *static_cast<Fiber*>(arrive(transfer).data)->next_;
    std::exchange(self.work_, nullptr)();
  }

  boost::context::detail::fcontext_t context_ = nullptr;
  Fiber* next_ = nullptr;
  /// Null once it has begun.
  void (*work_)() = nullptr;
  boost::context::stack_context stack_;
  const void* bottom_ = nullptr;
  std::size_t size_ = 0;
  [[maybe_unused]] void* fake_stack_ = nullptr;
};

}  // namespace gpuduel::simulator
