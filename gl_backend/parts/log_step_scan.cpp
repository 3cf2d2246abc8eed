#include "parts/log_step_scan.hpp"

#include <algorithm>
#include <bit>

namespace gpuduel::gl {

LogStepScan::LogStepScan(Workspace& gpu, Index count, const ScanKind& kind)
    : kind_(kind),
      step_(gpu.program("scan/log_step.frag", scan_defines(kind.type, kind.op))),
      spare_(gpu.scratch({.name = "partial scan", .type = kind.type, .shape = {count}, .as_bits = true})) {}

void LogStepScan::run(const Texture& from, const Texture& into) const {
  const int steps = std::bit_width(static_cast<std::uint64_t>(std::max<Index>(from.size() - 1, 1)));
  const Texture* source = &from;
  for (int step = 0; step < steps; ++step) {
    const Texture& target = (steps - step) % 2 == 1 ? into : spare_;  // The last is `into`.
    step_.draw({.into = target,
                .textures = {{"values", *source}},
                .uniforms = {{"distance_back", Index{1} << step},
                             {"shift", kind_.exclusive && step == 0},
                             {"largest", kind_.op == Scan::Op::max}}});
    source = &target;
  }
}

}  // namespace gpuduel::gl
