#include <gpuduel/algorithms/heat.hpp>
#include <gpuduel/gl.hpp>

namespace gpuduel::gl::heat {

Variant blocks();
Variant textbook();

Variant tuned() {
  return variant.prepared_by<Heat>(
      {"tuned", "32 cells a fragment and 4 steps a pass, unless the grid is small"},
      [](Workspace& gpu, const Heat::Input& shapes) {
        // A small grid has too few blocks to fill the GPU, and its margin would be a large part of the work.
        return (shapes.grid.size() < 150'000 ? textbook() : blocks()).prepare(gpu, shapes);
      });
}

}  // namespace gpuduel::gl::heat
