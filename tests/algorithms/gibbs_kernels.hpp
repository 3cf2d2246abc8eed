// What gibbs_test.cu offers, once from each compilation. Catch2 is kept away from nvcc.
#pragma once

#include <gpuduel/workspace.hpp>

#include "numerics/philox.hpp"

namespace gpuduel {

/// One backend's generator, tried by itself in a fresh workspace.
struct Generator {
  RandomWords (*words)(Workspace&, RandomWords counter, std::uint64_t seed);
  /// Pairs of a Gamma draw and its log.
  Array<float> (*gammas)(Workspace&, float shape, float rate, Index count);
};

namespace cuda {
inline namespace on_gpu {
Generator generator();
}
inline namespace on_simulator {
Generator generator();
}
}  // namespace cuda

}  // namespace gpuduel
