// Runs the evaluations of common/geometry/evaluation.hpp as kernels, for `envelope` and for every measure.
#pragma once

#include <gpuduel/cuda.cuh>

#include "geometry/evaluation.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

/// A thread for each sample. A slice ends only where a float could count no further.
inline constexpr EvaluationMethod sample_by_sample{
    .group_size = 1, .threads_wanted = 1, .longest_slice = 1 << 24};

/// `threads_wanted` is for each multiprocessor.
inline constexpr EvaluationMethod in_groups{
    .group_size = 4, .threads_wanted = 1536, .longest_slice = 1 << 24};

class EnvelopeEngine {
 public:
  /// For evaluations of up to `capacity` samples.
  EnvelopeEngine(Workspace& gpu, EvaluationMethod method, Family family, Index function_count,
                 Index capacity);

  /// Returns the answers to `questions` at `places`.
  Span<const float4> run(const Evaluation& evaluation);

  Buffer<float> functions;
  Buffer<float> places;
  Buffer<float> questions;

 private:
  template <Family family, Combine combine>
  void launch(const Evaluation& evaluation);

  Workspace& gpu_;
  EvaluationMethod method_;
  Family family_;
  Buffer<float> partials_;
  Buffer<float> answers_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
