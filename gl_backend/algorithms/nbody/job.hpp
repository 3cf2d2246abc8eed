// The input and the output, which both variants have alike.
#pragma once

#include <gpuduel/algorithms/nbody.hpp>

#include "algorithms/nbody/bodies.hpp"
#include "core/plain_job.hpp"
#include "primitives/values.hpp"

namespace gpuduel::gl::nbody {

struct NBodyJob : PlainJob<NBody, Workspace> {
  using PlainJob::PlainJob;

  Index count = shapes.points.rows();
  Texture bodies = gpu.input({.name = "bodies", .shape = {4 * count}, .packing = rgba});
  Texture field = gpu.output({.name = "field", .shape = {2 * count}, .packing = rg});
  double unscale = 1;

  /// Two doubles for each of this many texels.
  PingPong make_totals(Index texels) {
    return gpu.ping_pong(
        {.name = "totals", .type = ElementType::f64, .shape = {2 * texels}, .packing = rgba});
  }

  void upload(const Input& input) final {
    const PlacedBodies placed(input);
    bodies.upload(placed.words);
    unscale = placed.unscale;
  }

  Output download() final { return field_in_input_units(field.download<float>(), unscale); }
};

}  // namespace gpuduel::gl::nbody
