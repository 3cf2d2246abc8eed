// Hillis and Steele's scan: log n passes, each with a fragment for every value.
#include "numerics/doubling.hpp"
#include "primitives/scan_operations.hpp"

namespace gpuduel::gl::scan {
namespace {

class LogStepJob final : public Job<Scan> {
 public:
  LogStepJob(Workspace& gpu, const Input& shapes)
      : largest_(shapes.op == Scan::Op::max),
        exclusive_(shapes.exclusive),
        values_(gpu.input(list_like("values", shapes.values))),
        scanned_(gpu.output(list_like("values", shapes.values))),
        spare_(gpu.scratch(list_like("partial scan", shapes.values))),
        step_(gpu.program("scan/log_step.frag", scan_defines(shapes.values.type(), shapes.op))) {}

  void upload(const Input& input) override { values_.upload(input.values); }

  void compute() override {
    const Texture* from = &values_;
    for (const DoublingStep& step : doubling_steps(1, values_.size())) {
      const Texture& to = step.writes_result ? scanned_ : spare_;
      const int shift = exclusive_ && step.left == 1 ? 1 : 0;
      step_.draw({.into = to,
                  .textures = {{"values", *from}},
                  .uniforms = {{"distance_back", step.left}, {"shift", shift}, {"largest", largest_}}});
      from = &to;
    }
  }

  Output download() override { return {.values = scanned_.download()}; }

 private:
  bool largest_;
  bool exclusive_;
  Texture values_;
  Texture scanned_;
  Texture spare_;
  Program step_;
};

}  // namespace

Variant textbook() { return variant.job<LogStepJob>({"textbook", "log n passes, each over all the values"}); }

}  // namespace gpuduel::gl::scan
