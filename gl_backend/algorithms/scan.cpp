#include <gpuduel/algorithms/scan.hpp>
#include <gpuduel/gl.hpp>

#include "primitives/log_step_scan.hpp"
#include "primitives/pyramid_scan.hpp"
#include "primitives/values.hpp"

namespace gpuduel::gl {
namespace {

template <class Method>
class ScanJob final : public Job<Scan> {
 public:
  ScanJob(Workspace& gpu, const Input& shapes)
      : values_(gpu.input(list_like("values", shapes.values, Method::packing))),
        scanned_(gpu.output(list_like("values", shapes.values, Method::packing))),
        method_(gpu, shapes.values.size(),
                {.type = shapes.values.type(), .op = shapes.op, .exclusive = shapes.exclusive}) {}

  void upload(const Input& input) override { values_.upload(input.values); }
  void compute() override { method_.run(values_, scanned_); }
  Output download() override { return {.values = scanned_.download()}; }

 private:
  Texture values_;
  Texture scanned_;
  Method method_;
};

}  // namespace

void add_scan(Registry& registry) {
  const std::string operation = "shaders/scan/operation.glsl";
  registry.add(variant.job<ScanJob<LogStepScan>>(
      {"textbook",
       "log n passes, each over all the values",
       {"shaders/scan/log_step.frag", operation, "gl_backend/primitives/log_step_scan.cpp"}}));
  registry.add(variant.job<ScanJob<PyramidScan>>({"tuned",
                                                  "up and down a pyramid of totals, four values a texel",
                                                  {"shaders/scan/down.frag", "shaders/scan/up.frag",
                                                   operation, "gl_backend/primitives/pyramid_scan.cpp"}}));
}

}  // namespace gpuduel::gl
