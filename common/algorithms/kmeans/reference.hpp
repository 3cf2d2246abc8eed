#pragma once

#include <gpuduel/algorithms/kmeans.hpp>

namespace gpuduel {

/// The reference. docs/algorithms/kmeans.md gives its arithmetic, which every variant follows.
KMeans::Output cluster_on_cpu(const KMeans::Input& input);

}  // namespace gpuduel
