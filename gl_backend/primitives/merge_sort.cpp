#include "primitives/merge_sort.hpp"

#include <utility>

#include "primitives/values.hpp"

namespace gpuduel::gl {
namespace {

Defines merge_sort_defines(ElementType type, bool with_indices) {
  return {type_define(type), {"INDICES", with_indices ? 1 : 0}};
}

/// What one pass writes and the next reads.
struct SortedRuns {
  const Texture* keys;
  const Texture* indices;

  Targets targets() const { return indices ? Targets{*keys, *indices} : Targets(*keys); }

  /// A sampler needs some texture even when it is not read.
  const Texture& indices_or_keys() const { return indices ? *indices : *keys; }
};

}  // namespace

MergeSort::MergeSort(Workspace& gpu, Index count, ElementType type, bool with_indices)
    : spare_keys_(gpu.scratch(
          {.name = "spare keys", .type = type, .shape = {count}, .packing = in_cells, .as_bits = true})),
      sort_cells_(gpu.program("sort/sort_cell.frag", merge_sort_defines(type, with_indices))),
      merge_(gpu.program("sort/merge_path.frag", merge_sort_defines(type, with_indices))) {
  if (with_indices) spare_indices_ = gpu.scratch(word_list("spare indices", count, in_cells));
}

void MergeSort::run(const Texture& keys, const Texture& sorted, const Texture* indices) const {
  const Index count = spare_keys_.size();
  if (count == 0) return;
  // Start on the side from which the last merge lands in the output.
  SortedRuns from{&sorted, indices};
  SortedRuns to{&spare_keys_, spare_indices_ ? &*spare_indices_ : nullptr};
  for (Index run = cell_size; run < count; run *= 2) std::swap(from, to);

  sort_cells_.draw({.into = from.targets(),
                    .textures = {{"keys", keys}},
                    .uniforms = {{"count", count}},
                    .turns = 10 * cell_size});
  for (Index run = cell_size; run < count; run *= 2) {
    merge_.draw({.into = to.targets(),
                 .textures = {{"keys", *from.keys}, {"indices", from.indices_or_keys()}},
                 .uniforms = {{"count", count}, {"run", run}},
                 .turns = 32 + cell_size});
    std::swap(from, to);
  }
}

}  // namespace gpuduel::gl
