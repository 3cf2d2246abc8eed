#include "geometry/slicing.hpp"

#include <algorithm>

namespace gpuduel {
namespace {

/// Shorter slices, or more of them, would cost more to merge than they save.
Index useful_slices(Index functions) { return std::clamp<Index>(functions / 128, 1, 1024); }

}  // namespace

Slicing EvaluationMethod::slice(Index samples, Index functions) const {
  const Index groups = ceil_div(samples, group_size);
  const Index wanted = std::clamp<Index>(threads_wanted / groups, 1, useful_slices(functions));
  const Index size = std::min(ceil_div(functions, wanted), longest_slice);
  return {.groups = groups, .slices = ceil_div(functions, size), .slice_size = size};
}

Index EvaluationMethod::most_threads(Index samples, Index functions) const {
  const Index groups = ceil_div(samples, group_size);
  return std::max(std::min(threads_wanted, groups * useful_slices(functions)),
                  groups * ceil_div(functions, longest_slice));
}

}  // namespace gpuduel
