// Passes what the hooks and the simulator report on to the checker and the counters.
#pragma once

#include <string>

#include "checker/checker.hpp"
#include "checker/stray_accesses.hpp"
#include "counters/counters.hpp"
#include "observer.hpp"

namespace gpuduel::simulator {

class Watcher final : public Observer {
 public:
  void watch(Watching what);
  const Watching& watching() const { return watching_; }

  Findings findings();
  void clear();

  /// Is called after each launch or call that adds a finding.
  void (*on_finding)() = nullptr;

  /// By the running thread. `widest` is the most bytes that a GPU would move in one request.
  void access(Operation operation, const void* address, std::size_t bytes, CodeAddress code, unsigned widest);
  void access(Operation operation, const void* address, std::size_t bytes, CodeAddress code) override;

  /// Does all of `access` for nearly every plain load and store of whole words. Returns false for the rest.
  [[gnu::always_inline]] bool try_access(bool is_store, const void* address, std::size_t bytes,
                                         CodeAddress code, unsigned thread) {
    const AccessSite& site = sites_.at(code);
    if (!site.covers(address, bytes)) return false;
    return site.array == nullptr ||
           (!watching_.counts && checker_.try_words(is_store, address, bytes, thread, site));
  }

  void step(CodeAddress code);

  /// Addresses that one site in host code may touch with no further look.
  struct Clearance {
    std::uintptr_t first = 0;
    std::size_t bytes = 0;
  };

  Clearance host_access(Operation operation, const void* address, std::size_t bytes, CodeAddress code);

  const std::string& kernel() const { return kernel_; }

  void begin_launch(std::string_view kernel) override;
  void end_launch(std::size_t shared_bytes) override;
  void begin_block() override;
  void end_block() override;
  void pass_barrier(CodeAddress barrier, unsigned returned_threads) override;
  void join_lanes(unsigned warp, unsigned lanes) override;
  void end_copy(const void* target, std::size_t bytes) override;
  void fence(FenceScope scope) override;
  void name_pointer(const void* pointer, const char* name, std::size_t element_bytes) override;
  void fill(Array& array, std::size_t offset, std::size_t bytes) override;
  void excuse(const void* first, std::size_t bytes) override;
  void forget_addresses() override;
  void synchronise() override;
  void fault(FaultKind kind, std::string message, CodeAddress code) override;
  void note(std::string_view message) override;
  bool separates_memories() const override { return watching_.separate_memories; }
  bool has_seen_overrun() const override { return has_seen_overrun_; }

 private:
  /// Points the touch's site at the memory that it is in. Returns false if no kernel may use that.
  bool find_memory(const Touch& touch);
  /// Sets `fatal_problem_` if the launch cannot go on.
  void report_stray(const Touch& touch);
  void count(const Touch& touch, const Array& array, unsigned widest);
  void tell_of_findings();
  bool is_spinning(const Touch& touch);

  Watching watching_;
  std::string kernel_;
  AccessSites sites_;
  SourceLines lines_;
  FindingLog log_;
  ArrayNames names_;
  Checker checker_{sites_, names_, log_};
  Counters counters_;

  /// Stands for the host's memory where kernels may use it: counted as global memory, and not checked.
  Array host_memory_;
  std::size_t findings_told_ = 0;
  std::uint64_t blocks_begun_ = 0;
  bool has_seen_overrun_ = false;
  std::string fatal_problem_;

  /// The latest flag that a thread has read, and how often in a row it held that value.
  struct Spin {
    const void* flag = nullptr;
    std::uint64_t value = 0;
    unsigned thread = 0;
    unsigned repeats = 0;
  } spin_;
};

/// Never destroyed, because hooks are called until the process ends.
Watcher& watcher();

}  // namespace gpuduel::simulator
