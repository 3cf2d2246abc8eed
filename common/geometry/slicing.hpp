// How the tuned engines share an evaluation out among threads or fragments.
#pragma once

#include <gpuduel/array.hpp>

namespace gpuduel {

/// A thread or a fragment takes a group of samples through one slice of the functions.
struct Slicing {
  Index groups;
  Index slices;
  Index slice_size;

  Index threads() const { return groups * slices; }
};

struct EvaluationMethod {
  int group_size;
  /// With few samples, the functions are sliced until there are this many threads.
  Index threads_wanted;
  Index longest_slice;

  Slicing slice(Index samples, Index functions) const;

  /// Of any evaluation with at most these samples and functions.
  Index most_threads(Index samples, Index functions) const;
};

}  // namespace gpuduel
