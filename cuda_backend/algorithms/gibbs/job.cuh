// What the CUDA variants share: the device's arrays, and the draw of one theta.
#pragma once

#include <vector>

#include <gpuduel/algorithms/gibbs.hpp>
#include <gpuduel/cuda.cuh>

#include "algorithms/gibbs/update.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::gibbs {

/// What every kernel sees. Each chain that is running has a slot, which is its blocks' `blockIdx.y`.
struct Chains : ChainPlan {
  int first_chain;
  Span<const float> counts;
  Span<const float> exposures;
  /// For each slot and row, the sum of the thetas that were kept.
  Span<double> totals;
  /// The state before each sweep.
  Span<ChainState> history;

  __device__ int chain() const { return first_chain + static_cast<int>(blockIdx.y); }
  __device__ ChainState& state(int sweep) const { return history[Index{sweep} * chains + chain()]; }

  /// The count and the exposure.
  __device__ float2 data_of(Index row) const { return {counts[row], exposures[row]}; }

  /// Draws from Gamma(count + alpha, exposure + beta), and after the burn-in adds the draw to its total.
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

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::gibbs
