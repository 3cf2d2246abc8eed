#include "algorithms/bfs/push_or_pull.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::bfs {

Variant push() {
  return variant.job<PushOrPull<Direction::push>>(
      {"push", "a queue: the frontier always pushes, a thread for each edge"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::bfs
