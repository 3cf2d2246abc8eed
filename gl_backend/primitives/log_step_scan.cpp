#include "primitives/log_step_scan.hpp"

#include "numerics/doubling.hpp"

namespace gpuduel::gl {

LogStepScan::LogStepScan(Workspace& gpu, Index count, const ScanKind& kind)
    : kind_(kind),
      step_(gpu.program("scan/log_step.frag", scan_defines(kind.type, kind.op))),
      spare_(gpu.scratch({.name = "partial scan", .type = kind.type, .shape = {count}, .as_bits = true})) {}

void LogStepScan::run(const Texture& from, const Texture& into) const {
  const Texture* source = &from;
  for (const DoublingStep& step : doubling_steps(1, from.size())) {
    const Texture& target = step.writes_result ? into : spare_;
    step_.draw({.into = target,
                .textures = {{"values", *source}},
                .uniforms = {{"distance_back", step.left},
                             {"shift", kind_.exclusive && step.left == 1},
                             {"largest", kind_.op == Scan::Op::max}}});
    source = &target;
  }
}

}  // namespace gpuduel::gl
