// Runs the evaluations of common/geometry/evaluation.hpp as fragment shaders, for `envelope` and for every
// measure.
#pragma once

#include <map>
#include <vector>

#include <gpuduel/gl.hpp>

#include "geometry/evaluation.hpp"

namespace gpuduel::gl {

/// A fragment for each sample. The functions are sliced only because one fragment's loops are limited.
inline constexpr EvaluationMethod sample_by_sample{
    .group_size = 1, .threads_wanted = 1, .longest_slice = 16384};
inline constexpr EvaluationMethod in_groups{.group_size = 8, .threads_wanted = 16384, .longest_slice = 4096};

TextureSpec function_list(Family family, Index functions);
TextureSpec place_list(Index samples);
/// Questions or answers.
TextureSpec quad_list(std::string name, Index samples);

/// The rows that hold a list's first texels.
Region start_of(const Texture& list, Index texels);

class EnvelopeEngine {
 public:
  /// For evaluations of up to `capacity` samples and `functions` functions.
  EnvelopeEngine(Workspace& gpu, const EvaluationMethod& method, Family family,
                 const std::vector<Combine>& combines, Index functions, Index capacity);

  /// Returns the answers.
  const Texture& run(const Evaluation& evaluation, const Texture& functions, const Texture& places,
                     const Texture& questions) const;

 private:
  struct Programs {
    Program evaluation;
    Program merge;
  };

  EvaluationMethod method_;
  Texture partials_;
  Texture answers_;
  std::map<Combine, Programs> programs_;
};

}  // namespace gpuduel::gl
