// Thomas's method is Gaussian elimination for three diagonals. It needs the fewest operations, but each cell
// waits for the one before, so there is only a thread for each line.
#include "algorithms/implicit_heat/job.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::implicit_heat {

/// Going forwards, each cell becomes y = z + share * y_after. The usual pivot, 1 + l + r - l * share_before,
/// cancels when the links are large, so it is written as a sum.
__global__ void sweep_lines(Lines<const float> from, Lines<const float> conductivity, float rate,
                            Lines<float> shares, Lines<float> to) {
  if (thread_index() >= from.count()) return;
  const auto line = static_cast<int>(thread_index());
  float e = 1;
  float inflow = 0;
  for (int i = 0; i < from.length(); ++i) {
    const float link = link_after(conductivity, rate, line, i);
    const float pivot = e + link;
    const float z = (from(line, i) + inflow) / pivot;
    const float share = link / pivot;
    to(line, i) = z;
    shares(line, i) = share;
    inflow = link * z;
    e = 1 + share * e;
  }

  float y = 0;
  for (int i = from.length() - 1; i >= 0; --i) {
    y = to(line, i) + shares(line, i) * y;
    to(line, i) = y;
  }
}

struct Thomas final : DiffusionJob {
  using DiffusionJob::DiffusionJob;

  Buffer<float> shares = gpu.scratch<float>("shares", shapes.grid.shape());

  void solve(Lines<const float> from) override {
    const bool rows = from.are_rows;
    // Small blocks spread the few threads over the multiprocessors.
    gpu.launch<sweep_lines>({.blocks = ceil_div(from.count(), warp_size), .threads = warp_size}, from,
                            Lines<const float>{conductivity, rows}, shapes.rate, Lines<float>{shares, rows},
                            Lines<float>{result, rows});
  }
};

Variant thomas() {
  return variant.job<Thomas>(
      {.name = "thomas", .idea = "Thomas's method, a thread for each line", .rule = Rule::within_bound});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::implicit_heat
