// All pairs: a thread for each body adds up the pull of every other.
#include "algorithms/nbody/job.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::nbody {
namespace {

/// A float sum gathers an error with each term, so runs of this many are joined in double.
constexpr int run_length = 256;

__global__ void sum_all_pairs(Span<const Body> bodies, Span<float2> field) {
  if (thread_index() >= bodies.size) return;
  const Body own = bodies[thread_index()];
  const auto count = static_cast<int>(bodies.size);
  double total_x = 0;
  double total_y = 0;
  for (int start = 0; start < count; start += run_length) {
    float x = 0;
    float y = 0;
    for (int i = start; i < min(start + run_length, count); ++i) {
      const Body other = bodies[i];
      const float dx = other.x - own.x;
      const float dy = other.y - own.y;
      // Only bodies that coincide are nearer than 2^-25, and their dx and dy are 0.
      const float weight = __fdividef(other.mass, fmaxf(dx * dx + dy * dy, 0x1p-50F));
      x += weight * dx;
      y += weight * dy;
    }
    total_x += x;
    total_y += y;
  }
  field[thread_index()] = make_float2(static_cast<float>(total_x), static_cast<float>(total_y));
}

struct AllPairs final : NBodyJob {
  using NBodyJob::NBodyJob;

  void compute() override { gpu.launch<sum_all_pairs>(thread_per(count), bodies(), field()); }
};

}  // namespace

Variant textbook() {
  return variant.job<AllPairs>({"textbook", "a thread for each body sums over all others"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::nbody
