// A histogram's edges as ordered keys, so that a device finds a value's bin by comparing integers.
#pragma once

#include <vector>

#include <gpuduel/algorithms/histogram.hpp>

#include "numerics/ordered_key.hpp"

namespace gpuduel {

struct Binning {
  /// The keys that are counted. There are none if `first` is above `last`.
  Key first = 1;
  Key last = 0;
  /// Any later bin starts beyond `last`.
  std::uint32_t last_bin = 0;

  /// A value's bin is nearly always `scale * (its distance from the value of first) + bias`, rounded down.
  float scale = 0;
  float bias = 0;
};

struct BinTable {
  Binning binning;
  /// The least key of each bin. An empty bin starts where the next one does.
  std::vector<Key> starts;
};

BinTable bin_table(ElementType type, int bins, double low, double high);

/// For the default range. `extremes` holds the least key of a finite value in its low half, and the
/// complement of the greatest in its high half; with no finite values all its bits are set.
BinTable bin_table_between(ElementType type, int bins, std::uint64_t extremes);

}  // namespace gpuduel
