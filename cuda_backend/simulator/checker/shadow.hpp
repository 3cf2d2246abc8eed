#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <vector>

#include "checker/ordering.hpp"

namespace gpuduel::simulator {

/// The latest access of one kind, and an older one that the latest is not known to follow. Blocks and warps
/// run one after another, so the oldest such is the furthest away, and the likeliest to race.
struct AccessPair {
  Access latest;
  Access older;
};

/// What has happened to one word, or to one byte.
struct Cell {
  AccessPair writes;
  AccessPair reads;
};

/// An array's cells. It has one for each word, until a kernel touches less than a word.
struct Shadow {
  explicit Shadow(std::size_t array_bytes);

  void split_into_bytes();

  struct Free {
    void operator()(Cell* first) const { std::free(first); }
  };
  using Cells = std::unique_ptr<Cell[], Free>;

  std::size_t words;
  Cells cells;
  /// The base-2 logarithm of the bytes for each cell.
  unsigned shift = 2;
  /// Which words a copy or a memset has written, or a kernel has excused.
  std::vector<bool> is_filled;
};

}  // namespace gpuduel::simulator
