// The tuned way to run the evaluations of common/geometry/evaluation.hpp, for `envelope` and every measure.
#pragma once

#include <gpuduel/cuda.cuh>

#include "geometry/evaluation.hpp"
#include "geometry/slicing.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

/// `threads_wanted` is for each multiprocessor. A slice ends only where a float could count no further.
inline constexpr EvaluationMethod in_groups{
    .group_size = 4, .threads_wanted = 1536, .longest_slice = 1 << 24};

class EnvelopeEngine {
 public:
  /// For evaluations of up to `capacity` samples.
  EnvelopeEngine(Workspace& gpu, Family family, Index function_count, Index capacity, int dimensions = 2);

  /// Lists of floats: words_of for each function, words_of_point for each place and four for each question.
  struct Lists {
    Span<const float> functions;
    Span<const float> places;
    Span<const float> questions;
  };

  /// Returns the answers.
  Span<const float4> run(const Evaluation& evaluation, const Lists& lists);

 private:
  template <class Point>
  void choose_kernel(const Evaluation& evaluation, const Lists& lists);

  template <Family family, Combine combine, class Point>
  void launch(const Evaluation& evaluation, const Lists& lists);

  Workspace& gpu_;
  EvaluationMethod method_;
  Family family_;
  int dimensions_;
  Buffer<float> partials_;
  Buffer<float> answers_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
