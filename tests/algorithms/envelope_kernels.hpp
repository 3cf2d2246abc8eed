// What envelope_test.cu offers, once from each compilation. Catch2 is kept away from nvcc.
#pragma once

#include <gpuduel/registry.hpp>

namespace gpuduel::cuda {
inline namespace on_gpu {
Variant always_culling();
}
inline namespace on_simulator {
Variant always_culling();
}
}  // namespace gpuduel::cuda
