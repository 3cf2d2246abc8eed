// What must hold on the simulator and on a GPU alike.
#include "both_ways.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <gpuduel/contract.hpp>
#include <gpuduel/generate.hpp>
#include <gpuduel/testing.hpp>

#include "support/command.hpp"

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
      observe_course_api_ = on_gpu::observe_course_api;
    }
#endif
  }

  std::unique_ptr<gpuduel::Workspace> workspace() const { return device_.make_workspace(); }
  std::vector<Observation> observe() const { return observe_(*workspace()); }
  std::vector<Observation> observe_course_api() const { return observe_course_api_(*workspace()); }

  RuntimeTrials trials = on_simulator::runtime_trials();

 private:
  Device& device_;
  Device::Scope scope_;
  decltype(&on_simulator::observe_primitives) observe_ = on_simulator::observe_primitives;
  decltype(observe_) observe_course_api_ = on_simulator::observe_course_api;
};

void check_observations(const char* file, const std::vector<Observation>& all, std::size_t least_lines) {
  std::set<std::uint32_t> lines;
  std::set<std::uint32_t> failed_lines;
  for (const Observation& seen : all) {
    lines.insert(seen.line);
    if (seen.got == seen.expected || !failed_lines.insert(seen.line).second) continue;
    FAIL_CHECK(file << ':' << seen.line << ", thread " << seen.thread << ": 0x" << std::hex << seen.got
                    << ", not 0x" << seen.expected);
  }
  CHECK(lines.size() >= least_lines);
}

void check_primitives(const Side& side) {
  check_observations("primitives.cu", side.observe(), 131);
  check_observations("course_api.cu", side.observe_course_api(), 60);
}

void check_staging(const Side& side) {
  const auto check_unchanged = [&](const Shape& shape, Index chunk_bytes) {
    const AnyArray values = generate_values({.pattern = "uniform"}, shape);
    AnyArray on_device;
    const AnyArray back = side.trials.pass_through_chunks(*side.workspace(), values, chunk_bytes, on_device);
    CAPTURE(shape);
    CHECK(std::ranges::equal(on_device.bytes(), values.bytes()));
    CHECK(std::ranges::equal(back.bytes(), values.bytes()));
  };
  // Under a chunk, whole chunks and a word more; padded rows; and rows that no chunk holds.
  for (const Shape& shape :
       {Shape{0}, {3}, {100}, {256}, {1024}, {1025}, {90, 8}, {90, 7}, {5, 255}, {3, 257}})
    check_unchanged(shape, 1024);
  check_unchanged({2'200'001}, Index{1} << 23);  // Enough for several threads.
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

/// Adds the variant `faulty` of reduce, which is the tuned one with `fault` before its work.
Registry with_fault(const std::string& backend, RuntimeTrials::Trial fault) {
  struct FaultyJob final : AnyJob {
    void upload_any(const std::any& input) override { sound->upload_any(input); }
    std::any download_any() override { return sound->download_any(); }
    void compute() override {
      fault();
      sound->compute();
    }

    std::unique_ptr<AnyJob> sound;
    std::function<void()> fault;
  };

  Registry registry = testing::registry();
  Variant variant = registry.variant("reduce", backend);
  variant.name = "faulty";
  variant.prepare = [fault, prepare = variant.prepare](gpuduel::Workspace& workspace,
                                                       const std::any& shapes) {
    auto job = std::make_unique<FaultyJob>();
    job->sound = prepare(workspace, shapes);
    job->fault = [fault, &workspace] { fault(workspace); };
    return job;
  };
  registry.add(variant);
  return registry;
}

void check_fault_is_survived(const std::string& backend, RuntimeTrials::Trial fault,
                             const std::string& cause) {
  const Registry registry = with_fault(backend, fault);
  const testing::Outcome run = testing::command("run reduce --on " + backend + "/faulty", registry);
  CHECK(run.code == 3);
  CHECK(run.out.empty());
  CHECK_THAT(run.err, contains(cause));

  const testing::Outcome compared = testing::command(
      "compare reduce --size 999 --budget 0 --on " + backend + "/faulty," + backend, registry);
  CHECK(compared.code == 3);
  CHECK_THAT(compared.out, contains(cause) && contains("1 equal to the reference"));
}

void check_faults(const std::string& backend) {
  const RuntimeTrials trials = Side(backend).trials;
  check_fault_is_survived(backend, trials.run_out_of_memory, "out of memory");
  check_fault_is_survived(backend, trials.launch_too_many_threads, "count_words failed");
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

GPUDUEL_TEST("transfers through pinned chunks keep every bit on the simulator", "[simulator]") {
  check_staging(Side("cuda-sim"));
}
GPUDUEL_TEST("transfers through pinned chunks keep every bit on a GPU", "[cuda-runtime]") {
  check_staging(Side("cuda"));
}

GPUDUEL_TEST("bad launches and late allocations are refused on the simulator", "[simulator]") {
  check_refusals(Side("cuda-sim"));
}
GPUDUEL_TEST("bad launches and late allocations are refused on a GPU", "[cuda-runtime]") {
  check_refusals(Side("cuda"));
}

GPUDUEL_TEST("a fault fails one variant and no other on the simulator", "[simulator][faults]") {
  check_faults("cuda-sim");
  check_fault_is_survived("cuda-sim", on_simulator::runtime_trials().write_to_null, "fill<7, true> failed");
}
GPUDUEL_TEST("a fault fails one variant and no other on a GPU", "[cuda-runtime][faults]") {
  check_faults("cuda");
}

// Hidden: no later test could use CUDA, and other programs on the GPU may lose their contexts.
GPUDUEL_TEST("an illegal address ends CUDA but not the comparison", "[.][ends-cuda]") {
  const Registry registry = with_fault("cuda", Side("cuda").trials.write_to_null);
  const testing::Outcome compared =
      testing::command("compare reduce --budget 0 --on cuda/faulty,cuda,peer,cuda-sim", registry);
  CHECK(compared.code == 3);
  CHECK_THAT(compared.out, contains("failed: an illegal memory access") &&
                               contains("not run, because an earlier") &&
                               contains("1 equal to the reference"));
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
  const std::set<std::string> pinned{"matmul tensor"};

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
