#include <gpuduel/algorithms/gibbs.hpp>
#include <gpuduel/cuda.cuh>

#include <algorithm>

#include "algorithms/gibbs/update.cuh"
#include "primitives/reduction.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {
namespace {

/// What every kernel sees. Launches have a row of blocks for each slot.
struct Chains : ChainPlan {
  int first_chain;
  Span<const float> counts;
  Span<const float> exposures;
  /// Of each slot's kept thetas.
  Span<double> totals;
  /// The state before each sweep.
  Span<ChainState> history;

  __device__ int chain() const { return first_chain + static_cast<int>(blockIdx.y); }
  __device__ ChainState& state(int sweep) const { return history[Index{sweep} * chains + chain()]; }

  __device__ float2 data_of(Index row) const { return {counts[row], exposures[row]}; }

  __device__ ThetaSums draw_theta(Index row, float2 data, int sweep, const ChainState& from) const {
    const RandomWords counter{static_cast<std::uint32_t>(row), static_cast<std::uint32_t>(sweep),
                              static_cast<std::uint32_t>(chain())};
    const GammaDraw theta = draw_gamma(data.x + from.alpha, data.y + from.beta, counter, seed);
    // No other thread adds here, so the order is fixed. An atomic only spares the wait for the old total.
    if (sweep >= burn_in) atomicAdd(&totals[blockIdx.y * rows + row], theta.value);
    return {theta.value, theta.log};
  }

  __device__ ChainState next_state(int sweep, const ChainState& from, ThetaSums sums) const {
    return ChainUpdate(*this, sweep, chain(), sums)(from);
  }
};

__global__ void average_thetas(Chains all, Span<double> means) {
  const Index row = thread_index();
  if (row >= all.rows) return;
  double total = 0;
  for (int slot = 0; slot < all.slots; ++slot) total += all.totals[slot * all.rows + row];
  means[row] = total / (static_cast<double>(all.chains) * (all.sweeps - all.burn_in));
}

// Textbook: a thread for each theta, a launch for each level of their sums, and a thread for each chain.

__global__ void draw_thetas(Chains all, int sweep, Span<ThetaSums> draws) {
  const Index row = thread_index();
  if (row < all.rows)
    draws[blockIdx.y * all.rows + row] = all.draw_theta(row, all.data_of(row), sweep, all.state(sweep));
}

__global__ void add_pairs(Span<const ThetaSums> from, Span<ThetaSums> to) {
  const Index count = from.size / gridDim.y;
  const Index left = 2 * thread_index();
  if (left >= count) return;
  const Span<const ThetaSums> mine = from.subspan(blockIdx.y * count, count);
  to[blockIdx.y * (to.size / gridDim.y) + left / 2] =
      left + 1 < count ? mine[left] + mine[left + 1] : mine[left];
}

__global__ void update_chains(Chains all, int sweep, Span<const ThetaSums> partials) {
  const Index count = partials.size / gridDim.y;
  ThetaSums sums{};
  for (Index i = 0; i < count; ++i) sums = sums + partials[blockIdx.y * count + i];
  all.state(sweep + 1) = all.next_state(sweep, all.state(sweep), sums);
}

// Tuned: a whole sweep in one launch, and with few rows many sweeps.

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

class GibbsJob : public ChainsJob {
 public:
  GibbsJob(Workspace& gpu, const Input& shapes)
      : ChainsJob(shapes),
        gpu_(gpu),
        counts_(gpu.input<float>("counts", {plan_.rows})),
        exposures_(gpu.input<float>("exposures", {plan_.rows})),
        starts_(gpu.input<float>("starts", {4 * plan_.chains})),
        totals_(gpu.scratch<double>("totals", {plan_.slots * plan_.rows})),
        history_(gpu.output<ChainState>("history", {Index{plan_.sweeps + 1} * plan_.chains})),
        means_(gpu.output<double>("theta_mean", {plan_.rows})) {}

 protected:
  Chains chains(int first) const { return {plan_, first, counts_, exposures_, totals_, history_}; }

  Workspace& gpu_;

 private:
  void send(const Array<float>& counts, const Array<float>& exposures, const Array<float>& starts) final {
    counts_.upload(counts);
    exposures_.upload(exposures);
    starts_.upload(starts);
  }

  void start() final {
    gpu_.fill_bytes(totals_.span());
    gpu_.copy(history_.span(), starts_.span().as<ChainState>());
  }

  std::vector<ChainState> finish() final {
    gpu_.launch<average_thetas>(thread_per(plan_.rows), chains(0), means_);
    return gpu_.read(history_.span());
  }

  Array<double> theta_means() const final { return means_.download(); }

  Buffer<float> counts_;
  Buffer<float> exposures_;
  Buffer<float> starts_;
  Buffer<double> totals_;
  Buffer<ChainState> history_;
  Buffer<double> means_;
};

class Textbook final : public GibbsJob {
 public:
  Textbook(Workspace& gpu, const Input& shapes) : GibbsJob(gpu, shapes) {
    for (const Index count : ChainPlan::levels_of_sums(plan_.rows, 2))
      levels_.push_back(gpu.scratch<ThetaSums>("sums", {plan_.slots * count}));
  }

 private:
  Launch thread_for_each(const Buffer<ThetaSums>& level) const {
    const Index count = level.size() / plan_.slots;
    return {.blocks = {ceil_div(count, 256), plan_.slots}, .threads = std::min<Index>(count, 256)};
  }

  void run_chains(int first_chain) override {
    const Chains all = chains(first_chain);
    for (int sweep = 0; sweep < plan_.sweeps; ++sweep) {
      gpu_.launch<draw_thetas>(thread_for_each(levels_.front()), all, sweep, levels_.front());
      for (std::size_t level = 1; level < levels_.size(); ++level)
        gpu_.launch<add_pairs>(thread_for_each(levels_[level]), levels_[level - 1], levels_[level]);
      gpu_.launch<update_chains>({.blocks = {1, plan_.slots}, .threads = 1}, all, sweep, levels_.back());
    }
  }

  std::vector<Buffer<ThetaSums>> levels_;
};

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

void add_gibbs(Registry& registry) {
  const std::vector<std::string> sources{"cuda_backend/algorithms/gibbs.cu",
                                         "cuda_backend/algorithms/gibbs/update.cuh",
                                         "cuda_backend/algorithms/gibbs/gamma.cuh"};
  registry.add(variant.job<Textbook>({"textbook", "a thread for each theta, then a tree of sums", sources}));
  registry.add(
      variant.job<Tuned>({"tuned", "a sweep in one launch; with few rows, a chain in one block", sources}));
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
