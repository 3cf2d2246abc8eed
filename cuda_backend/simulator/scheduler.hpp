#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include <gpuduel/cuda/simulator.hpp>

#include "simulator/launch.hpp"
#include "thread.hpp"

namespace gpuduel::simulator {

struct Call {
  Caller caller = nullptr;
  const void* kernel = nullptr;
  void** arguments = nullptr;
};

/// Sets up the threads for blocks of `blockDim`.
void prepare_blocks(const Call& call, ThreadOrder order);

/// Why a launch ends early.
struct Failure {
  /// To follow the block's name in a message.
  std::string problem;
  /// What the observer is to record. Nothing if it has the fault already.
  std::optional<FaultKind> kind;
  CodeAddress code = nullptr;
  cudaError_t status = cudaErrorLaunchFailure;
};

/// Runs the block `blockIdx`.
std::optional<Failure> run_block();

/// Null outside a kernel's code.
inline constinit Thread* running_thread = nullptr;

/// Only the pages that are touched cost memory.
inline constexpr std::size_t thread_stack_bytes = 512 << 10;

/// Whether it lies on the stack of the running thread, which there must be.
inline bool is_local(const void* address, const Thread* thread = running_thread) {
  return reinterpret_cast<std::uintptr_t>(thread->stack_top) - reinterpret_cast<std::uintptr_t>(address) <
         thread_stack_bytes;
}

/// Other host threads may run meanwhile, so it also asks whose stack this is.
[[gnu::always_inline]] inline bool is_in_kernel() {
  const Thread* const thread = running_thread;
  return thread != nullptr && is_local(__builtin_frame_address(0), thread);
}

/// While it lives, loads and stores are not the running thread's. The simulator needs that where it uses the
/// standard library, because the linker may have picked an instrumented file's copy of a template.
class OutsideKernel {
 public:
  OutsideKernel() = default;
  ~OutsideKernel() { running_thread = thread_; }
  OutsideKernel(const OutsideKernel&) = delete;
  OutsideKernel& operator=(const OutsideKernel&) = delete;

  const Thread& thread() const { return *thread_; }

 private:
  Thread* thread_ = std::exchange(running_thread, nullptr);
};

/// Ends the launch from inside a kernel's thread, without unwinding its stack. The observer has the fault.
[[noreturn]] void abandon_launch(const char* problem);

/// Tells the observer, if there is one, what ended the running block. With no `code`, the stack has the line.
void record_failure(FaultKind kind, const std::string& problem, CodeAddress code);

/// The running thread's position in its block.
unsigned current_thread();

}  // namespace gpuduel::simulator
