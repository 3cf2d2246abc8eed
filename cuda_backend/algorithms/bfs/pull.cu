#include "algorithms/bfs/push_or_pull.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::bfs {

Variant pull() {
  return variant.job<PushOrPull<Direction::pull>>(
      {"pull", "unreached nodes always pull, and share out their long lists"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::bfs
