// Reduction as a binary tree: a pass for each level, and a fragment for each pair.
#include <vector>

#include "primitives/reduce_operations.hpp"
#include "primitives/values.hpp"

namespace gpuduel::gl::reduce {
namespace {

class PairsJob final : public Job<Reduce> {
 public:
  PairsJob(Workspace& gpu, const Input& shapes)
      : operation_{.op = shapes.op, .type = shapes.values.type()},
        values_(gpu.input(list_like("values", shapes.values))),
        first_pass_(gpu.program("reduce/pairs.frag", operation_.first_defines())),
        later_pass_(gpu.program("reduce/pairs.frag", operation_.later_defines())) {
    for (Index size = ceil_div(values_.size(), 2); size > 1; size = ceil_div(size, 2))
      levels_.push_back(gpu.scratch(operation_.partials("partials", size)));
    levels_.push_back(gpu.output(operation_.partials("value", 1)));
  }

  void upload(const Input& input) override { values_.upload(input.values); }

  void compute() override {
    for (std::size_t i = 0; i < levels_.size(); ++i) {
      const Program& pass = i == 0 ? first_pass_ : later_pass_;
      const Texture& below = i == 0 ? values_ : levels_[i - 1];
      pass.draw({.into = levels_[i], .textures = {{"source", below}}, .uniforms = {{"count", below.size()}}});
    }
  }

  Output download() override { return {.value = operation_.download(levels_.back())}; }

 private:
  ReduceOperation operation_;
  Texture values_;
  Program first_pass_;
  Program later_pass_;
  std::vector<Texture> levels_;
};

}  // namespace

Variant textbook() { return variant.job<PairsJob>({"textbook", "a pass for each level of the tree"}); }

}  // namespace gpuduel::gl::reduce
