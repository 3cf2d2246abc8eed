// A sparse matrix times a vector, with a fragment for each row. A fragment's loops are limited, so a first
// pass adds up the whole pieces of any very long rows.
#pragma once

#include <algorithm>
#include <vector>

#include "primitives/sparse_rows.hpp"

namespace gpuduel::gl {

class RowSums {
 public:
  /// `row_shader` adds up a row with shaders/sparse/row_sum.glsl.
  RowSums(Workspace& gpu, const SparseRows& matrix, const char* row_shader)
      : matrix_(&matrix),
        piece_sums_(gpu.scratch({.name = "piece sums", .shape = {ceil_div(matrix.entries(), piece)}})),
        add_piece_(gpu.program("sparse/piece_sum.frag", defines())),
        add_row_(gpu.program(row_shader, defines())) {}

  /// `textures` has the vector as `x`.
  void run(const Texture& into, std::vector<Binding> textures, std::vector<Uniform> uniforms = {}) const {
    if (matrix_->rows() == 0) return;
    const Index pieces = matrix_->longest() / piece;
    if (pieces > piece) throw Unsupported("one fragment cannot add up a row of over 2^24 entries");

    textures = matrix_->textures(textures);
    uniforms.insert(uniforms.end(), {{"rows", matrix_->rows()}, {"entries", matrix_->entries()}});
    if (pieces > 0) {
      add_piece_.draw(
          {.into = piece_sums_, .textures = textures, .uniforms = uniforms, .turns = turns_for(piece)});
    }
    textures.push_back({"piece_sums", piece_sums_});
    add_row_.draw({.into = into,
                   .textures = textures,
                   .uniforms = uniforms,
                   .turns = turns_for(pieces + std::min(matrix_->longest(), piece))});
  }

 private:
  static constexpr Index piece = 4096;

  static Index turns_for(Index terms) { return 3 * terms + 64; }
  Defines defines() const { return {{"PIECE", piece}, {"HAS_VALUES", matrix_->has_values() ? 1 : 0}}; }

  const SparseRows* matrix_;
  Texture piece_sums_;
  Program add_piece_;
  Program add_row_;
};

}  // namespace gpuduel::gl
