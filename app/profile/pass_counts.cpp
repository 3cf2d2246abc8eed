#include "profile/pass_counts.hpp"

#include <algorithm>

#include "terminal/text_table.hpp"

namespace gpuduel::app {
namespace {

/// `program` is a shader, or empty for all.
Row row_of_sums(const std::vector<PassCounts>& passes, const std::string& program) {
  Index count = 0;
  PassCounts sums;
  for (const PassCounts& pass : passes) {
    if (!program.empty() && pass.program != program) continue;
    ++count;
    sums.fragments += pass.fragments;
    sums.bytes_written += pass.bytes_written;
  }
  return {program.empty() ? "in all" : program, std::to_string(count), std::to_string(sums.fragments),
          std::to_string(sums.bytes_written)};
}

}  // namespace

std::vector<PassCounts> count_passes(Run run, const std::any& input) {
  const Device::Scope scope(run.device());
  std::vector<PassCounts> passes;
  run.upload(input);
  run.observe([&](const Dispatch& dispatch) {
    PassCounts pass{.program = std::string(dispatch.program),
                    .fragments = dispatch.extent[0] * dispatch.extent[1] * dispatch.extent[2]};
    for (const DeviceArray* target : dispatch.written) {
      const Packing& packing = target->info().packing;
      pass.bytes_written += pass.fragments * 4 * packing.channels * packing.planes;
    }
    passes.push_back(std::move(pass));
  });
  run.compute();
  return passes;
}

std::string describe_passes(const std::vector<PassCounts>& passes) {
  std::vector<Row> rows{{"program", "passes", "fragments", "bytes written"}};
  std::vector<std::string> programs;
  for (const PassCounts& pass : passes) {
    if (std::ranges::count(programs, pass.program) > 0) continue;
    programs.push_back(pass.program);
    rows.push_back(row_of_sums(passes, pass.program));
  }
  rows.push_back(row_of_sums(passes, ""));
  return lay_out(rows, 1) +
         "\nA point counts as one fragment. Every fragment counts as writing a texel of each target, even "
         "one that\n"
         "is discarded or only counted.\n";
}

}  // namespace gpuduel::app
