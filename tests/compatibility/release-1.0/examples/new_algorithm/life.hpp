#pragma once

#include <gpuduel/array.hpp>
#include <gpuduel/registry.hpp>

namespace life {

/// Conway's Game of Life on a grid that wraps around. A cell is alive when it is odd.
struct Life {
  static constexpr std::string_view name = "life";

  struct Input {
    gpuduel::Array<std::int32_t> cells;
    int generations = 10;
  };

  struct Output {
    gpuduel::Array<std::int32_t> cells;
  };

  static gpuduel::Algorithm contract();
};

/// The built-in algorithms, and this one.
gpuduel::Registry registry();

/// The code that a report shows. The build generates it.
const gpuduel::SourceFiles& sources();

void add_gl_variants(gpuduel::Registry& registry);

// life.cu is compiled twice.
inline namespace on_gpu {
void add_cuda_variants(gpuduel::Registry& registry);
}
inline namespace on_simulator {
void add_cuda_variants(gpuduel::Registry& registry);
}

}  // namespace life
