#include <gpuduel/algorithms/convolve.hpp>
#include <gpuduel/gl.hpp>

#include <vector>

#include "algorithms/convolve/filter.hpp"
#include "core/plain_job.hpp"

namespace gpuduel::gl::convolve {

struct Tuned final : PlainJob<Convolve, Workspace> {
  using PlainJob::PlainJob;

  Texture values = gpu.input({.name = "values", .shape = {shapes.values.size()}, .packing = rgba});
  Texture sums = gpu.output({.name = "values", .shape = {shapes.values.size()}, .packing = rgba});
  Program filter = gpu.program("convolve/quads.frag", filter_defines(shapes, 4));
  std::vector<Uniform> uniforms = filter_uniforms(shapes);

  void upload(const Input& input) override { values.upload(input.values); }

  void compute() override {
    if (values.size() == 0) return;
    filter.draw({.into = sums,
                 .textures = {{"values", values}},
                 .uniforms = uniforms,
                 .turns = round_up(std::ssize(shapes.taps), 4)});
  }

  Output download() override { return {.values = sums.download<float>()}; }
};

Variant tuned() { return variant.job<Tuned>({"tuned", "four values a texel, through a sliding window"}); }

}  // namespace gpuduel::gl::convolve
