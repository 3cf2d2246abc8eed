// Compaction in three steps: flag the kept values, scan the flags, and send each value to its place.
#include <algorithm>

#include <gpuduel/cuda.cuh>

#include "algorithms/compact/key_filter.hpp"
#include "numerics/doubling.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::compact {
namespace {

template <class T>
__global__ void flag_kept(Span<const T> values, KeyFilter keeps, Span<std::uint32_t> flags) {
  const Index i = thread_index();
  if (i < flags.size) flags[i] = i < values.size && keeps(values[i]) ? 1 : 0;
}

/// One step of Hillis and Steele's scan.
__global__ void scan_step(Span<const std::uint32_t> from, Span<std::uint32_t> to, Index distance) {
  const Index i = thread_index();
  if (i < to.size) to[i] = (i < distance ? 0 : from[i - distance]) + from[i];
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
class ScatterJob final : public Job<Compact> {
 public:
  ScatterJob(Workspace& gpu, const Input& shapes)
      : gpu_(gpu),
        keeps_(filter_for(shapes)),
        split_(shapes.split),
        values_(gpu.input<T>("values", {shapes.values.size()})),
        moved_(gpu.output<T>("values", {values_.size()})),
        count_(gpu.output<std::uint32_t>("count", {1})),
        // Even an empty list needs a last flag, whose scan is the count.
        flags_(gpu.scratch<std::uint32_t>("flags", {std::max<Index>(values_.size(), 1)})),
        kept_so_far_(gpu.scratch<std::uint32_t>("kept so far", {flags_.size()})),
        spare_(gpu.scratch<std::uint32_t>("partial scan", {flags_.size()})) {}

  void upload(const Input& input) override { values_.upload(input.values); }

  void compute() override {
    const Launch launch = thread_per(flags_.size());
    gpu_.launch<flag_kept<T>>(launch, values_, keeps_, flags_);

    Span<std::uint32_t> from = flags_.span();
    for (const DoublingStep& step : doubling_steps(1, flags_.size())) {
      const Span<std::uint32_t> to = step.writes_result ? kept_so_far_.span() : spare_.span();
      gpu_.launch<scan_step>(launch, from, to, step.left);
      from = to;
    }

    gpu_.launch<scatter_values<T>>(thread_per(values_.size()), values_, keeps_, split_, kept_so_far_, moved_);
    gpu_.copy(count_.span(), kept_so_far_.span().subspan(flags_.size() - 1, 1));
  }

  Output download() override {
    const Index count = count_.download()[0];
    return {.values = moved_.download().first(split_ ? moved_.size() : count), .count = count};
  }

 private:
  Workspace& gpu_;
  KeyFilter keeps_;
  bool split_;
  Buffer<T> values_;
  Buffer<T> moved_;
  Buffer<std::uint32_t> count_;
  Buffer<std::uint32_t> flags_;
  Buffer<std::uint32_t> kept_so_far_;
  Buffer<std::uint32_t> spare_;
};

}  // namespace

Variant textbook() {
  return variant.job<ScatterJob>({"textbook", "flags, a log-step scan, and a scatter"},
                                 &Compact::Input::values);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::compact
