#include "algorithms/list_rank/jumping.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::list_rank {

struct Textbook final : ListRankJob {
  using ListRankJob::ListRankJob;

  void compute() override { rank_by_jumping(); }
};

Variant textbook() {
  return variant.job<Textbook>(
      {"textbook", "pointer jumping: a launch for each doubling, a thread for each node"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::list_rank
