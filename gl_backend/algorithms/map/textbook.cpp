#include <gpuduel/algorithms/map.hpp>
#include <gpuduel/gl.hpp>

#include "core/plain_job.hpp"

namespace gpuduel::gl::map {

struct Textbook final : PlainJob<Map, Workspace> {
  using PlainJob::PlainJob;

  Texture a = gpu.input({.name = "a", .shape = {shapes.a.size()}});
  Texture b = gpu.input({.name = "b", .shape = {shapes.a.size()}});
  Texture values = gpu.output({.name = "values", .shape = {shapes.a.size()}});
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

Variant textbook() { return variant.job<Textbook>({"textbook", "a fragment for each value"}); }

}  // namespace gpuduel::gl::map
