// The textbook kernels, on points that are stored one after another. A warp reads one column of 32 points at
// once, and here those values are not neighbours in memory.
#include <memory>

#include "algorithms/kmeans/job.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::kmeans {

Variant textbook();

Variant array_of_structures() {
  const auto prepare = [](Workspace& gpu, const KMeans::Input& shapes) {
    std::unique_ptr<AnyJob> job = textbook().prepare(gpu, shapes);
    dynamic_cast<KMeansJob&>(*job).store_points_as(Storage::array_of_structures);
    return job;
  };
  return variant.prepared_by<KMeans>(
      {"array-of-structures", "each point's columns lie together, so reads are uncoalesced"}, prepare);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::kmeans
