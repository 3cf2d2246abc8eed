#include <gpuduel/algorithms/compact.hpp>
#include <gpuduel/cuda.cuh>

#include "algorithms/compact/job.cuh"
#include "algorithms/compact/tiles.cuh"
#include "primitives/log_step_scan.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {
namespace {

// Textbook: flag the kept values, scan the flags, and send each value to its place.

template <class T>
__global__ void flag_kept(Span<const T> values, KeyFilter keeps, Span<std::uint32_t> flags) {
  const Index i = thread_index();
  if (i < flags.size) flags[i] = i < values.size && keeps(values[i]) ? 1 : 0;
}

template <class T>
__global__ void scatter_values(Span<const T> values, KeyFilter keeps, bool split,
                               Span<const std::uint32_t> kept_so_far, Span<T> to) {
  const Index i = thread_index();
  if (i >= values.size) return;
  if (keeps(values[i])) {
    to[kept_so_far[i] - 1] = values[i];
  } else if (split) {
    to[kept_so_far[values.size - 1] + i - kept_so_far[i]] = values[i];
  }
}

template <class T>
class ScanAndScatter {
 public:
  ScanAndScatter(Workspace& gpu, Index size)
      : gpu_(gpu),
        flags_(gpu.scratch<std::uint32_t>("flags", {std::max<Index>(size, 1)})),
        kept_so_far_(gpu.scratch<std::uint32_t>("kept so far", {flags_.size()})),
        scan_(gpu, flags_.size()) {}

  void run(Span<const T> from, KeyFilter keeps, bool split, Span<T> to, Span<std::uint32_t> count) const {
    gpu_.launch<flag_kept<T>>(thread_per(flags_.size()), from, keeps, flags_);
    scan_.run(flags_, kept_so_far_, false);
    gpu_.launch<scatter_values<T>>(thread_per(from.size), from, keeps, split, kept_so_far_, to);
    gpu_.copy(count, kept_so_far_.span().subspan(flags_.size() - 1, 1));
  }

 private:
  Workspace& gpu_;
  Buffer<std::uint32_t> flags_;
  Buffer<std::uint32_t> kept_so_far_;
  LogStepScan<Add<std::uint32_t>> scan_;
};

}  // namespace

void add_compact(Registry& registry) {
  registry.add(variant.prepared_by<Compact>(
      {"textbook",
       "flags, a log-step scan, and a scatter",
       {"cuda_backend/algorithms/compact.cu", "cuda_backend/primitives/log_step_scan.cuh"}},
      prepare_compact<ScanAndScatter>));
  registry.add(variant.prepared_by<Compact>(
      {"tuned",
       "one pass: warps pack by ballot, and tiles look back for their place",
       {"cuda_backend/algorithms/compact/tiles.cuh", "cuda_backend/primitives/look_back.cuh"}},
      prepare_compact<SinglePassCompaction>));
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
