#include "pipeline.hpp"

#include <array>
#include <vector>

#include <cuda_pipeline.h>

#include "observer.hpp"
#include "scheduler.hpp"

namespace gpuduel::simulator {
namespace {

struct Copy {
  void* to;
  const void* from;
  std::size_t bytes;
  std::size_t zeros;
  std::size_t batch;
};

struct Pipeline {
  std::vector<Copy> pending;
  std::size_t committed = 0;
};

std::array<Pipeline, cudaDeviceProp{}.maxThreadsPerBlock> pipelines;
std::size_t pending_copies = 0;

void tell_of_end(const Copy& copy) {
  if (observer != nullptr) observer->end_copy(copy.to, copy.bytes + copy.zeros);
}

}  // namespace

void drop_pending_copies() {
  if (std::exchange(pending_copies, 0) == 0) return;
  for (Pipeline& pipeline : pipelines) {
    for (const Copy& copy : pipeline.pending) tell_of_end(copy);
    pipeline.pending.clear();
  }
}

}  // namespace gpuduel::simulator

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's names
inline namespace simulated_cuda {

using namespace gpuduel::simulator;

void __pipeline_memcpy_async(void* to, const void* from, std::size_t bytes, std::size_t zeros_at_end) {
  if ((bytes != 4 && bytes != 8 && bytes != 16) || zeros_at_end > bytes)
    fail("an asynchronous copy takes 4, 8 or 16 bytes");
  require_aligned(to, bytes);
  require_aligned(from, bytes);
  Pipeline& pipeline = pipelines[current_thread()];
  if (observer != nullptr) {
    const CodeAddress code = __builtin_return_address(0);
    if (zeros_at_end < bytes) observer->access(Operation::load, from, bytes - zeros_at_end, code);
    observer->access(Operation::copy, to, bytes, code);
  }
  pipeline.pending.push_back({to, from, bytes - zeros_at_end, zeros_at_end, pipeline.committed});
  ++pending_copies;
}

void __pipeline_commit() { ++pipelines[current_thread()].committed; }

void __pipeline_wait_prior(std::size_t newest_batches) {
  Pipeline& pipeline = pipelines[current_thread()];
  auto copy = pipeline.pending.begin();
  for (; copy != pipeline.pending.end() && copy->batch + newest_batches < pipeline.committed; ++copy) {
    tell_of_end(*copy);
    if (copy->bytes > 0) std::memcpy(copy->to, copy->from, copy->bytes);
    std::memset(static_cast<char*>(copy->to) + copy->bytes, 0, copy->zeros);
    --pending_copies;
  }
  pipeline.pending.erase(pipeline.pending.begin(), copy);
}

}  // namespace simulated_cuda
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
