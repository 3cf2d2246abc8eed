#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <gpuduel/array.hpp>
#include <gpuduel/sparse_matrix.hpp>

namespace gpuduel {

struct Algorithm;

/// A sparse matrix times a vector.
struct Spmv {
  static constexpr std::string_view name = "spmv";

  struct Input {
    SparseMatrix matrix;
    /// One value for each column. Empty means ones.
    Array<float> x;
    /// For generated matrices only: the edges drawn for each node. Unset means 16.
    std::optional<std::int32_t> degree;

    /// Always one value for each column.
    Array<float> x_or_ones() const;
  };

  struct Output {
    /// A row's rounded products, added in `reduce`'s pairs from the row's start. An empty row gives 0.
    Array<float> values;
  };

  static Algorithm contract();
};

}  // namespace gpuduel
