// A radix sort with one sweep for each 8-bit digit, which other algorithms use too.
#include "algorithms/sort/job.cuh"
#include "primitives/radix_sort.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort {
namespace {

template <class T, bool with_indices>
class RadixJob final : public SortJob<T> {
 public:
  RadixJob(Workspace& gpu, const Sort::Input& shapes)
      : SortJob<T>(gpu, shapes), sort_(gpu, shapes.keys.size()) {}

  void compute() override { sort_.run(this->unsorted(), this->sorted(), this->indices()); }

 private:
  RadixSort<T, with_indices> sort_;
};

std::unique_ptr<AnyJob> prepare_radix(Workspace& gpu, const Sort::Input& shapes) {
  return with_32_bit_type(shapes.keys.type(), [&]<class T>(T) -> std::unique_ptr<AnyJob> {
    if (shapes.indices) return std::make_unique<RadixJob<T, true>>(gpu, shapes);
    return std::make_unique<RadixJob<T, false>>(gpu, shapes);
  });
}

}  // namespace

Variant merge();  // NOLINT(readability-redundant-declaration)

Variant tuned() {
  const auto prepare = [](Workspace& gpu, const Sort::Input& shapes) {
    // Too many to rank, and so few that the sweeps would leave most multiprocessors without a tile.
    const Index most_ranked = rank_sort::longest_list(gpu);
    const bool is_merged =
        !shapes.indices && shapes.keys.size() > most_ranked && shapes.keys.size() <= 4 * most_ranked;
    return is_merged ? merge().prepare(gpu, shapes) : prepare_radix(gpu, shapes);
  };
  return variant.prepared_by<Sort>(
      {"tuned", "radix sort with one sweep for each 8-bit digit; a short list is ranked or merged"}, prepare);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort
