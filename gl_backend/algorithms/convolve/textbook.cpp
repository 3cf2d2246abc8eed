#include <gpuduel/algorithms/convolve.hpp>
#include <gpuduel/gl.hpp>

#include <vector>

#include "algorithms/convolve/filter.hpp"
#include "core/plain_job.hpp"

namespace gpuduel::gl::convolve {

struct Textbook final : PlainJob<Convolve, Workspace> {
  using PlainJob::PlainJob;

  Texture values = gpu.input({.name = "values", .shape = {shapes.values.size()}});
  Texture sums = gpu.output({.name = "values", .shape = {shapes.values.size()}});
  Program filter = gpu.program("convolve/values.frag", filter_defines(shapes, 1));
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

Variant textbook() { return variant.job<Textbook>({"textbook", "a fragment for each output"}); }

}  // namespace gpuduel::gl::convolve
