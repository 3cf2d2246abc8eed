// Merge sort: one pass sorts runs of sixteen keys, and each pass of "sort/merge.frag" doubles the runs.
#include <utility>

#include "algorithms/sort/job.hpp"
#include "primitives/cells.hpp"

namespace gpuduel::gl::sort {
namespace {

class MergeJob final : public SortJob {
 public:
  MergeJob(Workspace& gpu, const Input& shapes)
      : SortJob(gpu, shapes, in_cells),
        spare_(gpu, shapes, in_cells, Role::scratch),
        sort_cells_(gpu.program("sort/sort_cell.frag", defines_for(shapes))),
        merge_(gpu.program("sort/merge.frag", defines_for(shapes))) {}

  void compute() override {
    if (count() == 0) return;
    // Start on the side from which the last merge lands in the output.
    const KeyList* from = &sorted();
    const KeyList* to = &spare_;
    for (Index run = cell_size; run < count(); run *= 2) std::swap(from, to);

    sort_cells_.draw({.into = from->targets(),
                      .textures = {{"keys", unsorted()}},
                      .uniforms = {{"count", count()}},
                      .turns = 10 * cell_size});
    for (Index run = cell_size; run < count(); run *= 2) {
      merge_.draw({.into = to->targets(),
                   .textures = {{"keys", from->keys()}, {"indices", from->indices_or_keys()}},
                   .uniforms = {{"count", count()}, {"run", run}},
                   .turns = 32 + cell_size});
      std::swap(from, to);
    }
  }

 private:
  static Defines defines_for(const Input& shapes) {
    return {type_define(shapes.keys.type()), {"INDICES", shapes.indices ? 1 : 0}};
  }

  KeyList spare_;
  Program sort_cells_;
  Program merge_;
};

}  // namespace

Variant tuned() {
  return variant.job<MergeJob>({"tuned", "merge sort, sixteen keys a fragment along the merge path"});
}

}  // namespace gpuduel::gl::sort
