// What must hold on the simulator and on a GPU alike.
#include "both_ways.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <gpuduel/contract.hpp>
#include <gpuduel/testing.hpp>

namespace gpuduel::cuda {
namespace {

using testing::contains;
using Values = RuntimeTrials::Values;

/// One compilation of the kernels, with its device.
class Side {
 public:
  explicit Side(const std::string& name) : device_(testing::backend(name).device()), scope_(device_) {
#if GPUDUEL_HAS_CUDA
    if (name == "cuda") {
      trials = on_gpu::runtime_trials();
      observe_ = on_gpu::observe_primitives;
    }
#endif
  }

  std::unique_ptr<gpuduel::Workspace> workspace() const { return device_.make_workspace(); }
  std::vector<Observation> observe() const { return observe_(*workspace()); }

  RuntimeTrials trials = on_simulator::runtime_trials();

 private:
  Device& device_;
  Device::Scope scope_;
  decltype(&on_simulator::observe_primitives) observe_ = on_simulator::observe_primitives;
};

void check_primitives(const Side& side) {
  std::set<std::uint32_t> lines;
  std::set<std::uint32_t> failed_lines;
  for (const Observation& seen : side.observe()) {
    lines.insert(seen.line);
    if (seen.got == seen.expected || !failed_lines.insert(seen.line).second) continue;
    FAIL_CHECK("primitives.cu:" << seen.line << ", thread " << seen.thread << ": 0x" << std::hex << seen.got
                                << ", not 0x" << seen.expected);
  }
  CHECK(lines.size() > 130);
}

void check_observer(const Side& side) {
  std::vector<std::string> seen;
  const auto workspace = side.workspace();
  workspace->observe([&](const Dispatch& dispatch) {
    std::string line = std::string(dispatch.program) + " on " + std::to_string(dispatch.extent[0]);
    for (const DeviceArray* array : dispatch.written) line += " writes " + array->info().name;
    seen.push_back(line);
  });
  side.trials.launch_three_kernels(*workspace);
  CHECK(seen == std::vector<std::string>{"copy_values on 8 writes to", "fill<7, true> on 4 writes spare",
                                         "sum_of<Sum<int>> on 1 writes spare"});
  CHECK(workspace->dispatch_count() == 3);
}

void check_refusals(const Side& side) {
  const auto workspace = side.workspace();
  CHECK_THROWS_AS(side.trials.launch_too_many_threads(*workspace), DeviceError);
  CHECK_THROWS_WITH(side.trials.launch_too_many_threads(*workspace), contains("count_words failed"));
  CHECK_THROWS_AS(side.trials.launch_with_too_much_shared_memory(*workspace), DeviceError);

  Index expected = 0;
  const Index counted = side.trials.count_shared_words(*workspace, expected);
  CHECK(counted == expected);
  CHECK(4 * expected >= 64 * 1024);

  workspace->seal();
  CHECK_THROWS_AS(side.trials.allocate(*workspace), std::logic_error);
}

void check_halving(const Side& side) {
  const auto workspace = side.workspace();
  CHECK(side.trials.halve(*workspace, {5, 2, -3, 1, 1, 8, 2, 6}) == Values{6, 10, -1, 7});
  CHECK(side.trials.halve(*workspace, {6, 10, -1, 7}) == Values{5, 17});
  CHECK(side.trials.halve(*workspace, {5, 17}) == Values{22});
}

/// Returns how far each block had to look.
Values check_look_back(const Side& side) {
  Values expected(500);
  for (int i = 0; i < std::ssize(expected); ++i) expected[i] = (i + 1) * (i + 2) / 2;
  Values steps;
  CHECK(side.trials.look_back(*side.workspace(), static_cast<int>(expected.size()), steps) == expected);
  return steps;
}

GPUDUEL_TEST("primitives give their known values on the simulator", "[simulator]") {
  check_primitives(Side("cuda-sim"));
}
GPUDUEL_TEST("primitives give their known values on a GPU", "[cuda-runtime]") {
  check_primitives(Side("cuda"));
}

GPUDUEL_TEST("primitives give the same bits on the simulator and on a GPU", "[simulator][cuda-runtime]") {
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint64_t> simulated_bits;
  const std::vector<Observation> on_gpu = Side("cuda").observe();
  for (const Observation& seen : Side("cuda-sim").observe())
    simulated_bits[{seen.line, seen.thread}] = seen.got;
  REQUIRE(!on_gpu.empty());
  for (const Observation& seen : on_gpu) {
    INFO("primitives.cu:" << seen.line << ", thread " << seen.thread);
    REQUIRE(simulated_bits.at({seen.line, seen.thread}) == seen.got);
  }
}

GPUDUEL_TEST("the observer learns names and written arrays on the simulator", "[simulator]") {
  check_observer(Side("cuda-sim"));
}
GPUDUEL_TEST("the observer learns names and written arrays on a GPU", "[cuda-runtime]") {
  check_observer(Side("cuda"));
}

GPUDUEL_TEST("bad launches and late allocations are refused on the simulator", "[simulator]") {
  check_refusals(Side("cuda-sim"));
}
GPUDUEL_TEST("bad launches and late allocations are refused on a GPU", "[cuda-runtime]") {
  check_refusals(Side("cuda"));
}

GPUDUEL_TEST("sequential addressing halves a list on the simulator", "[simulator]") {
  check_halving(Side("cuda-sim"));
}
GPUDUEL_TEST("sequential addressing halves a list on a GPU", "[cuda-runtime]") {
  check_halving(Side("cuda"));
}

GPUDUEL_TEST("look-back meets finished and unfinished blocks on the simulator", "[simulator]") {
  const Values steps = check_look_back(Side("cuda-sim"));
  CHECK(std::ranges::count(steps, 1) > 0);
  CHECK(std::ranges::count(steps, 2) > 0);
  CHECK(std::ranges::max(steps) > 64);
}
GPUDUEL_TEST("look-back gives running sums on a GPU", "[cuda-runtime]") { check_look_back(Side("cuda")); }

GPUDUEL_TEST("every CUDA variant is simulated but for a pinned few", "[simulator]") {
  const std::set<std::string> pinned{};

  const Registry& registry = testing::registry();
  CHECK(registry.backend("cuda-sim").stands_in_for == "cuda");
  CHECK(testing::backend("cuda-sim").device().info().kind == DeviceKind::simulator);
  for (const auto& algorithm : registry.algorithms()) {
    std::map<std::string, std::vector<std::string>> names;
    for (const Variant& variant : registry.variants(algorithm->name)) {
      names[variant.backend].push_back(variant.name);
      if (variant.backend != "cuda-sim") continue;
      const std::string id = algorithm->name + " " + variant.name;
      INFO(id);
      CHECK(variant.needs_device.empty() != pinned.contains(id));
    }
    INFO(algorithm->name);
    CHECK(names["cuda"] == names["cuda-sim"]);
  }
}

}  // namespace
}  // namespace gpuduel::cuda
