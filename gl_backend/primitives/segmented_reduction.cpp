#include "primitives/segmented_reduction.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

namespace gpuduel::gl {
namespace {

constexpr Index items_in_piece = 32;

/// Six levels reach pieces of 2^30 entries.
constexpr std::array<std::string_view, 6> level_samplers{"totals_0", "totals_1", "totals_2",
                                                         "totals_3", "totals_4", "totals_5"};

}  // namespace

SegmentedReduction::SegmentedReduction(Workspace& gpu, const SparseRows& matrix, Op op,
                                       const char* piece_shader)
    : matrix_(&matrix),
      op_(op),
      find_rows_(gpu.program("sparse/find_rows.frag")),
      reduce_entries_(gpu.program(piece_shader, defines())),
      reduce_pieces_(gpu.program("sparse/larger_pieces.frag", defines())) {
  for (Index piece = items_in_piece; levels_.size() < level_samplers.size(); piece *= items_in_piece) {
    const Index slots = ceil_div(matrix.entries(), piece);
    levels_.push_back({piece, gpu.scratch(word_list("rows of pieces", slots)),
                       gpu.scratch({.name = "totals of pieces", .shape = {slots}})});
  }
}

Defines SegmentedReduction::defines() const {
  return {{"SUMS", op_ == Op::sum ? 1 : 0}, {"HAS_VALUES", matrix_->has_values() ? 1 : 0}};
}

std::size_t SegmentedReduction::levels_in_use() const {
  return std::ranges::count_if(levels_,
                               [&](const Level& level) { return level.piece <= matrix_->longest(); });
}

void SegmentedReduction::find_rows() const {
  if (levels_in_use() == 0) return;
  // Each level narrows the searches of the one below, so it pays to start one above those in use.
  const std::size_t top = std::min(levels_in_use(), levels_.size() - 1);
  for (std::size_t level = top + 1; level-- > 0;) {
    const Texture& rows_above = level == top ? matrix_->starts() : levels_[level + 1].rows;
    find_rows_.draw({.into = levels_[level].rows,
                     .textures = matrix_->textures({{"rows_above", rows_above}}),
                     .uniforms = {{"piece", levels_[level].piece},
                                  {"slots", levels_[level].rows.size()},
                                  {"slots_above", level == top ? 0 : rows_above.size()},
                                  {"rows", matrix_->rows()}},
                     .turns = 30});
  }
}

std::vector<Binding> SegmentedReduction::reduce_pieces(std::vector<Binding> textures) const {
  textures = matrix_->textures(std::move(textures));
  for (std::size_t level = 0; level < levels_in_use(); ++level) {
    const Level& slots = levels_[level];
    Pass pass{.into = slots.totals,
              .textures = textures,
              .uniforms = {{"piece", slots.piece}, {"slots", slots.totals.size()}},
              .turns = items_in_piece};
    pass.textures.push_back({"row_of_slot", slots.rows});
    if (level > 0) pass.textures.push_back({"totals_below", levels_[level - 1].totals});
    (level == 0 ? reduce_entries_ : reduce_pieces_).draw(pass);
  }
  for (std::size_t level = 0; level < levels_.size(); ++level)
    textures.push_back({level_samplers.at(level), levels_[level].totals});
  return textures;
}

}  // namespace gpuduel::gl
