// Counting without atomics: each fragment keeps sixteen counters of its own, and later passes add them up.
#pragma once

#include <vector>

#include "primitives/cells.hpp"

namespace gpuduel::gl {

class CounterTable {
 public:
  /// A table of cells.
  CounterTable(Workspace& gpu, Index rows, Index columns);

  Index rows() const { return rows_in(cells()); }
  Index columns() const { return columns_; }

  /// What to draw into: a list of cells, row after row.
  const Texture& cells() const { return levels_.front(); }

  void add_rows() const;

  /// Sixteen for each column.
  Array<std::uint32_t> download_totals() const { return levels_.back().download<std::uint32_t>(); }

 private:
  Index rows_in(const Texture& level) const { return level.size() / (columns_ * cell_size); }

  Index columns_;
  Program add_rows_;
  std::vector<Texture> levels_;
};

}  // namespace gpuduel::gl
