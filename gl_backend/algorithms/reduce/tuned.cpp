// The same tree, with five levels in the first pass and four in each later one.
#include "primitives/tree_reduction.hpp"
#include "primitives/values.hpp"

namespace gpuduel::gl::reduce {
namespace {

constexpr TreeMethod by_planes{"reduce/subtrees.frag", {.channels = 4, .planes = 8}, 16};

class SubtreesJob final : public Job<Reduce> {
 public:
  SubtreesJob(Workspace& gpu, const Input& shapes)
      : values_(gpu.input(list_like("values", shapes.values, by_planes.packing))),
        tree_(gpu, shapes.values.type(), shapes.values.size(), shapes.op, by_planes) {}

  void upload(const Input& input) override { values_.upload(input.values); }
  void compute() override { tree_.run(values_); }
  Output download() override { return {.value = tree_.download()}; }

 private:
  Texture values_;
  TreeReduction tree_;
};

}  // namespace

Variant tuned() {
  return variant.job<SubtreesJob>({"tuned", "32 values a fragment, from eight RGBA planes"});
}

}  // namespace gpuduel::gl::reduce
