#include "algorithms/bfs/push_or_pull.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::bfs {

Variant tuned() {
  return variant.job<PushOrPull<Direction::either>>(
      {"tuned", "small frontiers push, all in one launch; large ones are pulled from"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::bfs
