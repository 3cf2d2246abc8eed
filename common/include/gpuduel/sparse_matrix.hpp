#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include <gpuduel/array.hpp>

namespace gpuduel {

namespace detail {
struct SparseStorage;
}

/// A matrix in compressed sparse rows (CSR). It is also a graph: each stored entry (u, v), even a zero, is an
/// edge from u to v. It never changes, so copies share its arrays, and what is derived from it is made once.
///
/// A job is prepared from one that has only its form: rows(), columns(), entries(), is_symmetric(), and
/// arrays with shapes but no values. Any matrix of that form may then be uploaded.
class SparseMatrix {
 public:
  struct Entry {
    std::int32_t row = 0;
    std::int32_t column = 0;
    double value = 1;
  };

  /// No rows and no columns.
  SparseMatrix();

  /// Row r is `indices` and `values` from starts[r] up to starts[r + 1], and its indices must rise. Without
  /// `values`, every entry is 1. Throws InputError.
  SparseMatrix(Index columns, Array<std::int32_t> starts, Array<std::int32_t> indices,
               Array<float> values = {});

  /// From entries in any order. Duplicates are added in double. Throws InputError.
  static SparseMatrix from_entries(Index rows, Index columns, std::span<const Entry> entries);

  // Each is below 2^31.
  Index rows() const;
  Index columns() const;
  Index entries() const;

  /// rows() + 1 positions, from 0 to entries().
  const Array<std::int32_t>& starts() const;
  /// The column of each entry.
  const Array<std::int32_t>& indices() const;
  const Array<float>& values() const;

  /// The columns of one row: a node's neighbours.
  std::span<const std::int32_t> row(Index row) const;

  /// What the file called each row. Without a file they count from 0.
  const Array<std::int64_t>& ids() const;
  SparseMatrix with_ids(Array<std::int64_t> ids) const;

  /// Whether every edge has its reverse, whatever their values.
  bool is_symmetric() const;

  // These three are for graphs, which are square. They keep the ids, and every entry of theirs is 1.
  /// Row v lists the nodes with an edge to v.
  SparseMatrix reversed() const;
  /// With the reverse of each edge added.
  SparseMatrix undirected() const;
  SparseMatrix without_self_loops() const;

 private:
  friend detail::SparseStorage;
  explicit SparseMatrix(std::shared_ptr<detail::SparseStorage> storage);

  std::shared_ptr<detail::SparseStorage> storage_;
};

}  // namespace gpuduel
