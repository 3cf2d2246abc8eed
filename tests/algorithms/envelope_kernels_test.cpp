// The jobs that cull, on grids far smaller than those on which the tuned variants choose them.
#include "envelope_kernels.hpp"

#include <gpuduel/conformance.hpp>
#include <gpuduel/testing.hpp>

#include <array>
#include <string>
#include <vector>

#include "algorithms/envelope/culled.hpp"

namespace gpuduel {
namespace {

Case case_of(const char* size, const std::string& pattern, Settings options) {
  return {size, pattern, ElementType::f32, std::move(options)};
}

/// The last tile is a single cell, so its limits are exactly that cell's values: any cull that is too eager
/// loses the answer there.
std::vector<Case> every_pattern(const char* size, const char* grid) {
  std::vector<Case> cases;
  for (const char* const family : {"distance", "plane"}) {
    for (const std::string& pattern : point_patterns()) {
      const char* const side = std::array{"level", "lower", "extent", "upper"}.at(cases.size() % 4);
      const bool is_level = cases.size() % 4 == 0;
      cases.push_back(
          case_of(size, pattern, {{"family", family}, {"side", side}, {"grid", is_level ? "17x9" : grid}}));
    }
  }
  for (const char* const k : {"1", "3", size})
    cases.push_back(case_of(size, "clustered", {{"side", "level"}, {"k", k}, {"grid", "9x9"}}));
  // Ties between lattice points; a grid so far away that all distances are alike; planes near the greatest
  // float.
  for (const char* const side : {"extent", "level"}) {
    cases.push_back(case_of(size, "lattice", {{"side", side}, {"grid", "9x9"}, {"bounds", "-1,-1,8,8"}}));
    cases.push_back(case_of(size, "uniform", {{"side", side}, {"grid", "9x2"}, {"bounds", "1e7,0,1.1e7,1"}}));
    cases.push_back(
        case_of(size, "uniform",
                {{"family", "plane"}, {"side", side}, {"grid", "9x9"}, {"bounds", "-4e37,-4e37,4e37,4e37"}}));
  }
  cases.push_back(case_of("1", "uniform", {{"side", "level"}, {"grid", "1x1"}}));
  cases.push_back(case_of("1", "uniform", {{"side", "extent"}, {"grid", "1x1"}}));
  return cases;
}

void check_culling(const Variant& variant, const std::vector<Case>& cases) {
  const Backend& usual = testing::backend(variant.backend);
  Registry registry = testing::registry();
  registry.add(variant);
  const Backend backend(registry, variant.backend, {std::shared_ptr<Device>(), &usual.device()});
  const testing::Conformance result = testing::check_conformance(registry, backend, variant, cases);
  for (const std::string& failure : result.failures) FAIL_CHECK(failure);
  CHECK(result.passed == std::ssize(cases));
}

GPUDUEL_TEST("envelope: culling changes no value on GL, in one batch or band or in two", "[envelope][gl]") {
  std::vector<Case> cases = every_pattern("140", "33x33");
  cases.push_back(case_of("8200", "uniform", {{"side", "extent"}, {"grid", "33x33"}}));
  cases.push_back(case_of("8200", "uniform", {{"side", "level"}, {"k", "90"}, {"grid", "9x1"}}));
  cases.push_back(case_of("1", "uniform", {{"family", "plane"}, {"side", "level"}, {"grid", "521x505"}}));
  check_culling(gl::variant.prepared_by<Envelope>({.name = "always-culling"}, gl::envelope::culled_job),
                cases);
}

GPUDUEL_TEST("envelope: culling changes no value on the simulator", "[envelope][cuda-sim]") {
  std::vector<Case> cases = every_pattern("70", "17x9");
  cases.push_back(case_of("1025", "uniform", {{"side", "extent"}, {"grid", "17x9"}}));
  check_culling(cuda::on_simulator::always_culling(), cases);
}

#if GPUDUEL_HAS_CUDA
GPUDUEL_TEST("envelope: culling changes no value on a GPU", "[envelope][cuda]") {
  for (const char* const size : {"70", "1024", "32769"})
    check_culling(cuda::on_gpu::always_culling(), every_pattern(size, "65x57"));
}
#endif

}  // namespace
}  // namespace gpuduel
