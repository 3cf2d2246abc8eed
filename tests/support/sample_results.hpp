// Results with round numbers, such as an H100 might give.
#pragma once

#include <string>
#include <vector>

#include <gpuduel/results.hpp>

namespace gpuduel::testing {

/// Twelve samples, within 1% of the median.
inline Timing timing_around(double median) {
  return {median, 0.99 * median, 1.01 * median, std::vector<double>(12, median)};
}

inline Result passed_in(const std::string& variant, double milliseconds) {
  return {.variant = variant,
          .status = Status::identical,
          .prepare_ms = 7,
          .upload_ms = 5,
          .compute = timing_around(milliseconds),
          .is_timed_by_device = true,
          .download_ms = 3,
          .dispatches = 8,
          .device_bytes = 4096,
          .share_of_ceiling = 0.25};
}

/// CUDA's lead is 6 (model) x 20 (hardware) when tuned, and 50 between the textbook variants.
inline Comparison sample_comparison(const std::string& algorithm, Index side, double cuda_ms) {
  const std::string size = std::to_string(side) + "x" + std::to_string(side);
  const auto values = static_cast<double>(side * side);
  Comparison comparison{
      .workload = {.algorithm = algorithm,
                   .size = size,
                   .shapes = {{side, side}},
                   .options = {{"steps", "8"}},
                   .pattern = "uniform",
                   .seed = 7,
                   .work = {4 * values, 4 * values, 72 * values},
                   .arguments = {"--size", size}},
      .results = {passed_in("cpu/reference", 900 * cuda_ms), passed_in("gl/textbook", 400 * cuda_ms),
                  passed_in("gl/tuned", 120 * cuda_ms), passed_in("cuda/textbook", 8 * cuda_ms),
                  passed_in("cuda/tuned", cuda_ms)}};
  comparison.results[1].sources = {"step.frag"};
  comparison.results[3].sources = {"step.cu"};
  comparison.results[4].equal_share = {.status = Status::identical, .compute = timing_around(20 * cuda_ms)};
  return comparison;
}

/// A sweep of heat over two sizes, and one size of transpose.
inline Results sample_results(const std::string& card = "Card A") {
  const DeviceInfo gpu{card, DeviceKind::gpu, "driver 580",  "uuid of " + card,
                       132,  50'000'000,      80'000'000'000};
  Results results{
      .provenance = {"1.0.0", "GNU 12", "nvcc 13", "-O3", "Linux", "2026-01-02T03:04:05Z", "gpuduel compare"},
      .backends = {{.name = "cpu", .device = DeviceInfo{.name = "A CPU"}},
                   {.name = "gl", .device = gpu, .ceilings = Ceilings{2e11, 1e11, 1e9, 2e12}},
                   {.name = "cuda", .device = gpu, .ceilings = Ceilings{3e12, 3e12, 1e10, 6e13}}},
      .equal_share = EqualShare{4, 132, 4, "", Ceilings{3e11, 2e11, 2e9, 2e12}},
      .comparisons = {sample_comparison("heat", 1024, 0.01), sample_comparison("heat", 8192, 2),
                      sample_comparison("transpose", 4096, 0.5)},
      .sources = {{"step.frag", "void main() {\n  next = gl_FragCoord.x < 1.5;  // A <b>remark</b>.\n}\n"},
                  {"step.cu",
                   "#include <span>\n\n/// One step.\n__global__ void step() {\n}\n\nclass HostJob {};\n"}}};
  results.comparisons[0].results[4].fits_in_cache = true;
  results.comparisons[1].pictures = {"gl/tuned", "cuda/tuned", "\x89PNG gl", "\x89PNG cuda", "\x89PNG both",
                                     3,          0.5};
  results.comparisons[2].workload.work.operations = 0;
  results.comparisons[2].results[3].sources = {"transpose.cu"};
  return results;
}

/// With gl-wide/tuned as each comparison's last result, `factor` times as slow as cuda/tuned.
inline Results with_wide(Results results, double factor) {
  results.backends.push_back({.name = "gl-wide", .device = results.find("gl")->device});
  for (Comparison& comparison : results.comparisons)
    comparison.results.push_back(
        passed_in("gl-wide/tuned", factor * comparison.find("cuda/tuned")->compute.median));
  return results;
}

}  // namespace gpuduel::testing
