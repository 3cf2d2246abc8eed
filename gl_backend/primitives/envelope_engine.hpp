// The tuned way to run the evaluations of common/geometry/evaluation.hpp, for `envelope` and every measure.
#pragma once

#include <map>
#include <vector>

#include <gpuduel/gl.hpp>

#include "geometry/slicing.hpp"
#include "primitives/sample_lists.hpp"

namespace gpuduel::gl {

inline constexpr EvaluationMethod in_groups{.group_size = 8, .threads_wanted = 16384, .longest_slice = 4096};

class EnvelopeEngine {
 public:
  /// For evaluations of up to `capacity` samples and `functions` functions.
  EnvelopeEngine(Workspace& gpu, Family family, const std::vector<Combine>& combines, Index functions,
                 Index capacity, int dimensions = 2);

  /// Returns the answers.
  const Texture& run(const Evaluation& evaluation, const Texture& functions, const Texture& places,
                     const Texture& questions) const;

 private:
  struct Programs {
    Program evaluate;
    Program merge;
  };

  Texture partials_;
  Texture answers_;
  std::map<Combine, Programs> programs_;
};

}  // namespace gpuduel::gl
