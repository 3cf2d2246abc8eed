// The input and the output, which both variants have alike.
#pragma once

#include <gpuduel/algorithms/nbody.hpp>
#include <gpuduel/cuda.cuh>

#include "algorithms/nbody/bodies.hpp"
#include "core/plain_job.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::nbody {

struct alignas(16) Body {
  float x;
  float y;
  float mass;
  float unused;
};

struct NBodyJob : PlainJob<NBody, Workspace> {
  using PlainJob::PlainJob;

  Index count = shapes.points.rows();
  Buffer<float> body_words = gpu.input<float>("bodies", {4 * count}, rgba);
  Buffer<float> field_words = gpu.output<float>("field", {2 * count}, rg);
  double unscale = 1;

  Span<Body> bodies() const { return body_words.span().as<Body>(); }
  Span<float2> field() const { return field_words.span().as<float2>(); }

  void upload(const Input& input) final {
    const PlacedBodies placed(input);
    body_words.upload(placed.words);
    unscale = placed.unscale;
  }

  Output download() final { return field_in_input_units(field_words.download(), unscale); }
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::nbody
