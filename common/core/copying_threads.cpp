#include "core/copying_threads.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>

namespace gpuduel {
namespace {

/// A huge page. Two threads that first write to the same one would each have the system clear it.
constexpr Index slice_bytes = Index{1} << 21;

}  // namespace

CopyingThreads::CopyingThreads(Index bytes) {
  const Index threads = std::min<Index>(bytes / slice_bytes, std::thread::hardware_concurrency());
  for (Index helper = 1; helper < threads; ++helper) {
    helpers_.emplace_back([this](const std::stop_token& stop) {
      std::unique_lock lock(mutex_);
      while (has_slices_.wait(lock, stop, [this] { return untaken_bytes_ > 0; })) copy_next_slice(lock);
    });
  }
}

void CopyingThreads::copy(std::byte* to, const std::byte* from, Index bytes) {
  std::unique_lock lock(mutex_);
  to_ = to;
  from_ = from;
  untaken_bytes_ = uncopied_bytes_ = bytes;
  has_slices_.notify_all();
  while (untaken_bytes_ > 0) copy_next_slice(lock);
  is_done_.wait(lock, [this] { return uncopied_bytes_ == 0; });
}

void CopyingThreads::copy_next_slice(std::unique_lock<std::mutex>& lock) {
  const auto into_slice = static_cast<Index>(std::bit_cast<std::uintptr_t>(to_) % slice_bytes);
  const Index bytes = std::min(untaken_bytes_, slice_bytes - into_slice);
  std::byte* const to = std::exchange(to_, to_ + bytes);
  const std::byte* const from = std::exchange(from_, from_ + bytes);
  untaken_bytes_ -= bytes;

  lock.unlock();
  std::memcpy(to, from, bytes);
  lock.lock();
  uncopied_bytes_ -= bytes;
  if (uncopied_bytes_ == 0) is_done_.notify_one();
}

}  // namespace gpuduel
