// Reduces every row of a sparse matrix, with the work split by entries and not by rows.
//
// A row is cut from its start into pieces of 32 entries, and those are grouped into pieces of 32², 32³ and so
// on. A whole piece of size S covers exactly one entry whose position is a multiple of S, and that position
// over S is the piece's slot. So slots need no counting: a fragment takes a slot and looks up its row. A last
// pass, the algorithm's own, joins what is left of each row, under 32 items of each size, by calling
// `row_total` of shaders/sparse/row_total.glsl. Sums keep the bits of `reduce`'s tree.
#pragma once

#include <cstddef>
#include <vector>

#include "primitives/sparse_rows.hpp"

namespace gpuduel::gl {

class SegmentedReduction {
 public:
  enum class Op { sum, min };

  /// Of `row_total`, for one row.
  static constexpr Index turns = 64;

  /// `matrix` has `rgba` packing. `piece_shader` reduces a piece of 32 entries; see shaders/spmv/pieces.frag.
  SegmentedReduction(Workspace& gpu, const SparseRows& matrix, Op op, const char* piece_shader);

  /// For the shader of the last pass.
  Defines defines() const;

  /// Finds the row of each slot. Once in a computation is enough.
  void find_rows() const;

  /// Reduces the pieces, given the textures that the terms come from. Returns all that the last pass needs.
  std::vector<Binding> reduce_pieces(std::vector<Binding> textures) const;

 private:
  /// The slots for one size of piece.
  struct Level {
    Index piece;
    Texture rows;
    Texture totals;
  };

  /// The levels whose pieces fit in some row.
  std::size_t levels_in_use() const;

  const SparseRows* matrix_;
  Op op_;
  Program find_rows_;
  Program reduce_entries_;
  Program reduce_pieces_;
  std::vector<Level> levels_;
};

}  // namespace gpuduel::gl
