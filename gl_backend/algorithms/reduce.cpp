#include <gpuduel/algorithms/reduce.hpp>
#include <gpuduel/gl.hpp>

#include "primitives/tree_reduction.hpp"
#include "primitives/values.hpp"

namespace gpuduel::gl {
namespace {

template <const TreeMethod& method>
class ReduceJob final : public Job<Reduce> {
 public:
  ReduceJob(Workspace& gpu, const Input& shapes)
      : values_(gpu.input(list_like("values", shapes.values, method.packing))),
        tree_(gpu, shapes.values.type(), shapes.values.size(), shapes.op, method) {}

  void upload(const Input& input) override { values_.upload(input.values); }
  void compute() override { tree_.run(values_); }
  Output download() override { return {.value = tree_.download()}; }

 private:
  Texture values_;
  TreeReduction tree_;
};

}  // namespace

void add_reduce(Registry& registry) {
  const std::string operation = "shaders/reduce/operation.glsl";
  const std::string schedule = "gl_backend/primitives/tree_reduction.cpp";
  registry.add(variant.job<ReduceJob<by_pairs>>(
      {"textbook", "a pass for each level of the tree", {"shaders/reduce/pairs.frag", operation, schedule}}));
  registry.add(variant.job<ReduceJob<by_planes>>({"tuned",
                                                  "32 values a fragment, from eight RGBA planes",
                                                  {"shaders/reduce/subtrees.frag", operation, schedule}}));
}

}  // namespace gpuduel::gl
