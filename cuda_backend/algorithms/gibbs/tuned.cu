// A whole sweep in one launch, and with few rows many sweeps.
#include <algorithm>
#include <array>

#include "algorithms/gibbs/job.cuh"
#include "primitives/reduction.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::gibbs {
namespace {

constexpr int most_threads = 1024;

__device__ ThetaSums sum_over_warp(ThetaSums mine) {
  return {reduce_warp(Sum<double>{}, mine.values), reduce_warp(Sum<double>{}, mine.logs)};
}

/// Thread 0 gets the result. Put a barrier between two calls.
__device__ ThetaSums sum_over_block(ThetaSums mine) {
  mine = sum_over_warp(mine);
  if (blockDim.x == warp_size) return mine;
  __shared__ ThetaSums of_warps[warp_size];
  if (lane_index() == 0) of_warps[warp_index()] = mine;
  __syncthreads();
  if (warp_index() > 0) return {};
  return sum_over_warp(lane_index() * warp_size < static_cast<int>(blockDim.x) ? of_warps[lane_index()]
                                                                               : ThetaSums{});
}

__device__ ThetaSums draw_share_of_thetas(const Chains& all, int sweep, const ChainState& from) {
  ThetaSums sums{};
  // Each row's data is loaded while the row before it is drawn.
  float2 next = thread_index() < all.rows ? all.data_of(thread_index()) : float2{};
  const Index stride = thread_count();
  for (Index row = thread_index(); row < all.rows; row += stride) {
    const float2 data = next;
    if (row + stride < all.rows) next = all.data_of(row + stride);
    sums = sums + all.draw_theta(row, data, sweep, from);
  }
  return sum_over_block(sums);
}

/// Each block first ends the sweep before for itself, from all blocks' sums: that is quicker than waiting for
/// one of them to do it. A last launch only ends the last sweep.
__global__ void __launch_bounds__(most_threads)
    sweep_once(Chains all, int sweep, Span<const ThetaSums> earlier_sums, Span<ThetaSums> sums) {
  __shared__ ChainState state;
  const Index first_of_chain = blockIdx.y * gridDim.x;
  if (sweep == 0) {
    if (threadIdx.x == 0) state = all.state(0);
  } else if (warp_index() == 0) {
    const ChainState before = all.state(sweep - 1);
    ThetaSums total{};
#pragma unroll 8
    for (unsigned block = threadIdx.x; block < gridDim.x; block += warp_size)
      total = total + earlier_sums[first_of_chain + block];
    total = sum_over_warp(total);
    if (threadIdx.x == 0) state = all.next_state(sweep - 1, before, total);
    if (thread_index() == 0) all.state(sweep) = state;
  }
  __syncthreads();
  if (sweep == all.sweeps) return;

  const ChainState from = state;
  const ThetaSums of_block = draw_share_of_thetas(all, sweep, from);
  if (threadIdx.x == 0) sums[first_of_chain + blockIdx.x] = of_block;
}

/// One block for each chain, so that a barrier can stand in for a launch.
__global__ void __launch_bounds__(most_threads)
    sweep_in_one_block(Chains all, int first_sweep, int end_sweep) {
  __shared__ ChainState state;
  if (threadIdx.x == 0) state = all.state(first_sweep);
  for (int sweep = first_sweep; sweep < end_sweep; ++sweep) {
    __syncthreads();
    const ChainState from = state;
    __syncwarp();  // A block of one warp meets no other barrier before `state` is overwritten.
    const ThetaSums sums = draw_share_of_thetas(all, sweep, from);
    if (threadIdx.x == 0) all.state(sweep + 1) = state = all.next_state(sweep, from, sums);
  }
}

class Tuned final : public GibbsJob {
 public:
  Tuned(Workspace& gpu, const Input& shapes)
      : GibbsJob(gpu, shapes),
        blocks_(std::min(ceil_div(plan_.rows, most_threads),
                         std::max<Index>(gpu.multiprocessors() / plan_.slots, 1))),
        sums_{gpu.scratch<ThetaSums>("sums", {plan_.slots * blocks_}),
              gpu.scratch<ThetaSums>("sums", {plan_.slots * blocks_})} {}

 private:
  static constexpr Index most_rows_in_one_block = 4 * most_threads;
  /// Keeps a launch short enough for a desktop's watchdog.
  static constexpr int sweeps_per_launch = 1024;

  void run_chains(int first_chain) override {
    const Chains all = chains(first_chain);
    if (plan_.rows <= most_rows_in_one_block) {
      const Launch launch{.blocks = {1, plan_.slots},
                          .threads = std::min<Index>(round_up(plan_.rows, warp_size), most_threads)};
      for (int sweep = 0; sweep < plan_.sweeps; sweep += sweeps_per_launch)
        gpu_.launch<sweep_in_one_block>(launch, all, sweep,
                                        std::min(sweep + sweeps_per_launch, plan_.sweeps));
      return;
    }
    for (int sweep = 0; sweep <= plan_.sweeps; ++sweep)
      gpu_.launch<sweep_once>({.blocks = {blocks_, plan_.slots}, .threads = most_threads}, all, sweep,
                              sums_.at(1 - sweep % 2), sums_.at(sweep % 2));
  }

  Index blocks_;
  std::array<Buffer<ThetaSums>, 2> sums_;
};

}  // namespace

Variant tuned() {
  return variant.job<Tuned>({"tuned", "a sweep in one launch; with few rows, a chain in one block"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::gibbs
