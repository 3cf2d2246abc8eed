// A thread for each value searches the edges for its bin, and adds one to that bin's counter in global
// memory.
#include "algorithms/histogram/edges.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::histogram {
namespace {

template <class T>
__global__ void count_values(Span<const T> values, Bins bins, Span<unsigned> counts) {
  if (thread_index() >= values.size) return;
  const Key key = ordered_key(values[thread_index()]);
  if (bins.hold(key)) atomicAdd(&counts[bins.search(key)], 1U);
}

template <class T>
class AtomicsJob final : public Job<Histogram> {
 public:
  AtomicsJob(Workspace& gpu, const Input& shapes)
      : gpu_(gpu),
        values_(gpu.input<T>("values", {shapes.values.size()})),
        counts_(gpu.output<unsigned>("counts", {shapes.bins})),
        edges_(gpu, shapes) {}

  void upload(const Input& input) override {
    values_.upload(input.values);
    edges_.upload();
  }

  void compute() override {
    const Bins bins = edges_.bins_for(values_);
    gpu_.fill_bytes(counts_.span());
    gpu_.launch<count_values<T>>(thread_per(values_.size()), values_, bins, counts_);
  }

  Output download() override { return {.counts = counts_.download()}; }

 private:
  Workspace& gpu_;
  Buffer<T> values_;
  Buffer<unsigned> counts_;
  Edges<T> edges_;
};

}  // namespace

Variant textbook() {
  return variant.job<AtomicsJob>({"textbook", "a search of the edges and a global atomic for each value"},
                                 &Histogram::Input::values);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::histogram
