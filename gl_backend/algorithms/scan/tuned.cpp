// A pyramid of totals, which other algorithms use too. Most of the work is in "scan/down.frag".
#include "primitives/pyramid_scan.hpp"
#include "primitives/values.hpp"

namespace gpuduel::gl::scan {
namespace {

class PyramidJob final : public Job<Scan> {
 public:
  PyramidJob(Workspace& gpu, const Input& shapes)
      : values_(gpu.input(list_like("values", shapes.values, PyramidScan::packing))),
        scanned_(gpu.output(list_like("values", shapes.values, PyramidScan::packing))),
        pyramid_(gpu, shapes.values.size(),
                 {.type = shapes.values.type(), .op = shapes.op, .exclusive = shapes.exclusive}) {}

  void upload(const Input& input) override { values_.upload(input.values); }
  void compute() override { pyramid_.run(values_, scanned_); }
  Output download() override { return {.values = scanned_.download()}; }

 private:
  Texture values_;
  Texture scanned_;
  PyramidScan pyramid_;
};

}  // namespace

Variant tuned() {
  return variant.job<PyramidJob>({.name = "tuned",
                                  .idea = "up and down a pyramid of totals, four values a texel",
                                  .rule = Rule::identical});
}

}  // namespace gpuduel::gl::scan
