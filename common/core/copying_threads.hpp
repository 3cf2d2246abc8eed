// Threads that share one large copy after another. Starting them anew for each chunk of a transfer would take
// a third of its time.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include <gpuduel/array.hpp>

namespace gpuduel {

class CopyingThreads {
 public:
  /// As many as a copy of this size repays.
  explicit CopyingThreads(Index bytes);

  /// The caller takes part, and returns when all is copied.
  void copy(std::byte* to, const std::byte* from, Index bytes);

 private:
  /// Lets go of the lock while it copies.
  void copy_next_slice(std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  std::condition_variable_any has_slices_;
  std::condition_variable is_done_;
  std::byte* to_ = nullptr;
  const std::byte* from_ = nullptr;
  Index untaken_bytes_ = 0;
  Index uncopied_bytes_ = 0;
  /// Last, so that they end before the rest does.
  std::vector<std::jthread> helpers_;
};

}  // namespace gpuduel
