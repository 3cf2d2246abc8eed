#include <gpuduel/algorithms/map.hpp>
#include <gpuduel/gl.hpp>

#include "core/plain_job.hpp"

namespace gpuduel::gl::map {

struct Tuned final : PlainJob<Map, Workspace> {
  using PlainJob::PlainJob;

  Texture a = gpu.input({.name = "a", .shape = {shapes.a.size()}, .packing = rgba});
  Texture b = gpu.input({.name = "b", .shape = {shapes.a.size()}, .packing = rgba});
  Texture values = gpu.output({.name = "values", .shape = {shapes.a.size()}, .packing = rgba});
  Program apply = gpu.program("map/apply.frag", {{"OP", static_cast<Index>(shapes.op)}});

  void upload(const Input& input) override {
    a.upload(input.a);
    b.upload(input.b);
  }

  void compute() override {
    apply.draw({.into = values, .textures = {{"a", a}, {"b", b}}, .uniforms = {{"scale", shapes.scale}}});
  }

  Output download() override { return {.values = values.download<float>()}; }
};

Variant tuned() { return variant.job<Tuned>({"tuned", "four values a texel"}); }

}  // namespace gpuduel::gl::map
