#include <gpuduel/check.hpp>
#include <gpuduel/gpuduel.hpp>
#include <gpuduel/testing.hpp>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "core/capacity.hpp"
#include "core/host_memory.hpp"
#include "support/command.hpp"
#include "support/memory_limit.hpp"
#include "support/temporary_folder.hpp"

namespace gpuduel::testing {
namespace {

GPUDUEL_TEST("every algorithm refuses an absurd size and names it", "[limits]") {
  const MemoryLimit limit;
  for (const auto& algorithm : registry().algorithms()) {
    for (const std::string verb : {"run ", "compare "}) {
      const std::string start = verb + algorithm->name + " --on cpu --size ";
      check_refusal(start + "2^63", "2^63");
      check_refusal(start + "2^32x2^32", "2^32");
      for (const std::string size :
           {"2000000000", "2000000000x2", "2000000000x1x2", "4294967295x4294967295"}) {
        const Outcome outcome = command(start + size);
        INFO(start + size);
        CHECK(outcome.code == 2);
        CHECK_THAT(outcome.err, contains(" GB of memory") || contains("past the limit") ||
                                    contains(", not ") || contains("the size of"));
      }
    }
  }
}

GPUDUEL_TEST("sizes that options and outputs imply are refused too", "[limits]") {
  const MemoryLimit limit;
  const std::map<std::string, std::string> causes{
      {"voronoi --size 2^30 --grid 65537x65537", "4295098369 values"},
      {"summed-area --size 0x4294967295", "its shape is (4294967295, 0)"},
      {"voronoi --grid 60000x50000", "needs 24.0 GB"},
      {"envelope --grid 1x4000000000", "needs 16.0 GB"},
      {"histogram --size 2^31 --bins 2147483647", "not 2147483647"},
      {"select --size 2^31 --k 9999999999", "not 9999999999"},
      {"kmeans --pattern given-centres --k 2147483647", "2147483647 clusters"},
      {"kmeans --size 65537x65537", "not 65537"},
      {"kmeans --restarts 2147483647", "not 2147483647"},
      {"gibbs --chains 1024 --burn-in 1 --iterations 2147483647", "not 2199023255552"},
      {"even-split --n 2147483647", "not 2147483647"},
      {"width --work-limit 4611686018427387904", "not 4611686018427387904"},
      {"matmul --size 65537x1x65537", "4295098369 values"},
      {"matmul --size 50000x1x50000", "needs 30.0 GB"},
      // The input alone would fit.
      {"map --size 100000000", "needs 1.2 GB"},
      {"sort --size 100000000", "needs 2.0 GB"}};
  for (const auto& [words, cause] : causes) check_refusal("run " + words + " --on cpu", cause);
}

GPUDUEL_TEST("what a device cannot hold is refused before the input is made", "[limits][gl]") {
  std::ignore = backend("gl");
  check_refusal("run map --size 2^30 --on cuda-sim",
                "needs 12.9 GB of device memory, and CUDA simulator has 4.3 GB");
  check_refusal("run summed-area --size 2x2000000 --on gl/textbook", "needs a 2x2000000 texture");

  const Device::Scope scope(backend("gl").device());
  const auto workspace = backend("gl").device().make_workspace();
  const MemoryLimit limit;
  CHECK_THROWS_WITH(
      require_capacity(*workspace, "spare", 3e9, {.name = "a card", .memory_bytes = 2'000'000'000}),
      "with 'spare', this variant needs 3.0 GB of device memory, and a card has 2.0 GB");
  CHECK_THROWS_WITH(require_capacity(*workspace, "spare", 3e9, {.kind = DeviceKind::software}),
                    contains("'spare' needs 3.0 GB of memory"));
}

TEST_CASE("free memory is the least that the computer and any cgroup above the process leave", "[limits]") {
  const TemporaryFolder root;
  const auto write = [&](const std::string& name, const std::string& text) {
    std::filesystem::create_directories(std::filesystem::path(root.path(name)).parent_path());
    root.write(name, text);
  };
  const auto free_bytes = [&] { return host_memory(root.root()).free_bytes; };
  write("proc/meminfo", "MemTotal: 999 kB\nMemAvailable:   90 kB\nSwapFree: 10 kB\n");
  CHECK(free_bytes() == 102'400);

  write("proc/self/cgroup", "4:memory:/unseen/from:a:container\n1:cpu:/\n0::/job/step\n");
  write("sys/fs/cgroup/job/step/memory.max", "max\n");
  write("sys/fs/cgroup/job/memory.max", "50000\n");
  write("sys/fs/cgroup/job/memory.current", "30000\n");
  write("sys/fs/cgroup/job/memory.stat", "anon 27000\ninactive_file 2000\nactive_file 1000\n");
  CHECK(free_bytes() == 23'000);
  CHECK(host_memory(root.root()).limit == "under the cgroup's limit");

  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9000\n");
  write("sys/fs/cgroup/memory/memory.usage_in_bytes", "5000\n");
  write("sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 500\n");
  CHECK(free_bytes() == 4'500);
}

GPUDUEL_TEST("a skip inside an assertion is no failure", "[.][skips]") {
  const auto skipping = []() -> bool { skip("as it should"); };
  CHECK(skipping());
  FAIL("the test went on");
}

/// Tries a backend's variants against one reference. A texture of single values is too small.
void check_past_two_to_the_31(const Backend& opened, const std::string& name, Case wanted) {
  if (opened.device().info().memory_bytes < 32'000'000'000 || host_memory().free_bytes < 45e9)
    skip("needs 32 GB on the GPU and 45 GB on the host");
  wanted.size = std::to_string((Index{1} << 31) + (1 << 20) + 7);
  const Algorithm& algorithm = *registry().algorithm(name);
  const std::any input = algorithm.make_input(wanted);
  Checker checker(algorithm, input);
  for (const Variant& variant : registry().variants(name)) {
    if (variant.backend != opened.name() || variant.id() == "gl/textbook") continue;
    INFO(variant.id());
    CHECK(checker.check(opened.run(name, input, variant.name)).describe() == "identical");
  }
}

GPUDUEL_TEST("a sum is right past 2^31 values", "[cuda][large][huge]") {
  check_past_two_to_the_31(backend("cuda"), "reduce", {.type = ElementType::u32});
}

GPUDUEL_TEST("a scan is right past 2^31 values", "[cuda][large][huge]") {
  check_past_two_to_the_31(backend("cuda"), "scan", {.type = ElementType::u32});
}

GPUDUEL_TEST("a map is right past 2^31 values", "[cuda][large][huge]") {
  check_past_two_to_the_31(backend("cuda"), "map", {.options = {{"op", "saxpy"}, {"scale", "-0.3"}}});
}

// Hidden: it is not yet known to leave other programs on the GPU alone.
GPUDUEL_TEST("a sum on OpenGL is right past 2^31 values", "[.][huge-texture]") {
  check_past_two_to_the_31(backend("gl"), "reduce", {.type = ElementType::u32});
}

}  // namespace
}  // namespace gpuduel::testing
