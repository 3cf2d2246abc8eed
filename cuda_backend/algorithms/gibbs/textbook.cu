// A sweep draws every theta, adds them up in pairs, and then updates alpha and beta from the sums.
// Several chains run side by side: blockIdx.y says which.
#include <algorithm>
#include <vector>

#include "algorithms/gibbs/job.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::gibbs {
namespace {

/// A thread for each theta. It leaves the draw and its log.
__global__ void draw_thetas(Chains all, int sweep, Span<ThetaSums> draws) {
  const Index row = thread_index();
  if (row >= all.rows) return;
  draws[blockIdx.y * all.rows + row] = all.draw_theta(row, all.data_of(row), sweep, all.state(sweep));
}

/// A thread for each pair of a chain's `count` sums.
__global__ void add_pairs(Span<const ThetaSums> from, Index count, Span<ThetaSums> to) {
  const Index pair = thread_index();
  const Index pairs = (count + 1) / 2;
  if (pair >= pairs) return;
  const Index left = blockIdx.y * count + 2 * pair;
  to[blockIdx.y * pairs + pair] = 2 * pair + 1 < count ? from[left] + from[left + 1] : from[left];
}

/// A thread for each chain adds up the last few sums, and draws alpha and beta.
__global__ void update_chains(Chains all, int sweep, Span<const ThetaSums> from, Index count) {
  ThetaSums sums{};
  for (Index i = 0; i < count; ++i) sums = sums + from[blockIdx.y * count + i];
  all.state(sweep + 1) = all.next_state(sweep, all.state(sweep), sums);
}

class Textbook final : public GibbsJob {
 public:
  Textbook(Workspace& gpu, const Input& shapes)
      : GibbsJob(gpu, shapes), widths_(ChainPlan::levels_of_sums(plan_.rows, 2)) {
    for (const Index count : widths_)
      levels_.push_back(gpu.scratch<ThetaSums>("sums", {plan_.slots * count}));
  }

 private:
  Launch for_each(Index count) const {
    return {.blocks = {ceil_div(count, 256), plan_.slots}, .threads = std::min<Index>(count, 256)};
  }

  void run_chains(int first_chain) override {
    const Chains all = chains(first_chain);
    for (int sweep = 0; sweep < plan_.sweeps; ++sweep) {
      gpu_.launch<draw_thetas>(for_each(plan_.rows), all, sweep, levels_.front());
      for (std::size_t i = 1; i < levels_.size(); ++i)
        gpu_.launch<add_pairs>(for_each(widths_[i]), levels_[i - 1], widths_[i - 1], levels_[i]);
      gpu_.launch<update_chains>(for_each(1), all, sweep, levels_.back(), widths_.back());
    }
  }

  /// How many sums a chain has on each level of the tree.
  std::vector<Index> widths_;
  std::vector<Buffer<ThetaSums>> levels_;
};

}  // namespace

Variant textbook() {
  return variant.job<Textbook>({"textbook", "a thread for each theta, then a tree of sums"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::gibbs
