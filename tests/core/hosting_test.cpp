// The library inside somebody else's program: their threads, their float mode, and many opens and closes.
#include <malloc.h>

#include <gpuduel/check.hpp>
#include <gpuduel/gpuduel.hpp>
#include <gpuduel/testing.hpp>

#include <array>
#include <cfenv>
#include <filesystem>
#include <future>

#include "testing/environment.hpp"

namespace gpuduel::testing {
namespace {

/// Sums round in every step, and heat's special values raise every exception.
bool works(const Backend& opened, std::uint64_t seed = 1) {
  const auto is_right = [&](const std::string& name, const Case& wanted) {
    const Algorithm& algorithm = *registry().algorithm(name);
    const std::any input = algorithm.make_input(wanted);
    return Checker(algorithm, input).check(opened.run(name, input)).ok();
  };
  return is_right("reduce", {.size = "3001", .pattern = "wide", .seed = seed}) &&
         is_right("heat", {.size = "33x9", .pattern = "special", .options = {{"steps", "2"}}, .seed = seed});
}

Backend open_another(const Backend& like) {
  return registry().open(like.name(), {.device = like.device().info().name});
}

void check_threads(const Backend& shared) {
  const auto work = [&](std::uint64_t first_seed) {
    const Backend own = open_another(shared);
    int right = 0;
    for (std::uint64_t seed = first_seed; seed < first_seed + 5; ++seed)
      right += works(shared, seed) && works(own, seed) ? 1 : 0;
    return right;
  };
  std::future<int> other = std::async(std::launch::async, work, 100);
  CHECK(work(200) == 5);
  CHECK(other.get() == 5);
}

void check_float_mode(const Backend& like) {
  std::fenv_t before;
  std::fegetenv(&before);
  std::feclearexcept(FE_ALL_EXCEPT);
  std::fesetround(FE_UPWARD);
  std::feraiseexcept(FE_UNDERFLOW);
  std::feclearexcept(FE_INEXACT);  // On ARM64, an underflow raises it too.
  feenableexcept(FE_INVALID | FE_OVERFLOW);
  const int traps = fegetexcept();
  const bool was_right = works(open_another(like));
  const std::array after{std::fegetround(), std::fetestexcept(FE_ALL_EXCEPT), fegetexcept()};
  std::fesetenv(&before);
  CHECK(was_right);
  CHECK(after == std::array{FE_UPWARD, FE_UNDERFLOW, traps});
}

struct Holdings {
  static Index entries_in(const char* folder) {
    return std::distance(std::filesystem::directory_iterator(folder), {});
  }

  Index descriptors = entries_in("/proc/self/fd");
  Index threads = entries_in("/proc/self/task");
  Index heap_bytes = static_cast<Index>(mallinfo2().uordblks + mallinfo2().hblkhd);
};

void check_leaks(const Backend& like) {
  const Reduce::Input input{.values = Array<float>(std::vector<float>(1000, 1))};
  const auto open_and_close = [&](int times) {
    int right = 0;
    for (int i = 0; i < times; ++i)
      right += open_another(like).run<Reduce>(input).value == Scalar(1e3F) ? 1 : 0;
    CHECK(right == times);
  };
  open_and_close(5);  // Drivers keep some things from their first uses on.
  const Holdings before;
  open_and_close(chosen_sizes() == Sizes::large ? 1000 : 30);
  const Holdings after;
  CHECK(after.descriptors == before.descriptors);
  CHECK(after.threads == before.threads);
  CHECK(after.heap_bytes - before.heap_bytes < 100'000);
}

GPUDUEL_TEST("two threads share a backend or open their own: the CPU", "[hosting]") {
  check_threads(backend("cpu"));
}
GPUDUEL_TEST("two threads share a backend or open their own: OpenGL", "[hosting][gl]") {
  check_threads(backend("gl"));
}
GPUDUEL_TEST("two threads share a backend or open their own: the simulator", "[hosting][cuda-sim]") {
  check_threads(backend("cuda-sim"));
}
GPUDUEL_TEST("two threads share a backend or open their own: CUDA", "[hosting][cuda]") {
  check_threads(backend("cuda"));
}

GPUDUEL_TEST("the caller's float mode neither counts nor changes: OpenGL", "[hosting][gl]") {
  check_float_mode(backend("gl"));
}
GPUDUEL_TEST("the caller's float mode neither counts nor changes: the simulator", "[hosting][cuda-sim]") {
  check_float_mode(backend("cuda-sim"));
}
GPUDUEL_TEST("the caller's float mode neither counts nor changes: CUDA", "[hosting][cuda]") {
  check_float_mode(backend("cuda"));
}

GPUDUEL_TEST("opening and closing leaks nothing: OpenGL", "[hosting][leaks][gl]") {
  check_leaks(backend("gl"));
}
GPUDUEL_TEST("opening and closing leaks nothing: the simulator", "[hosting][leaks][cuda-sim]") {
  check_leaks(backend("cuda-sim"));
}
GPUDUEL_TEST("opening and closing leaks nothing: CUDA", "[hosting][leaks][cuda]") {
  check_leaks(backend("cuda"));
}

GPUDUEL_TEST("a device is not used under a later one of its kind", "[hosting][gl]") {
  const Backend& first = backend("gl");
  const Backend second = open_another(first);
  const Device::Scope outer(first.device());
  {
    const Device::Scope other_kind(backend("cuda-sim").device());
    CHECK(works(first));
    const Device::Scope inner(second.device());
    CHECK(works(second));
    CHECK_THROWS_WITH(works(first), contains("end its scope first"));
  }
  CHECK(works(first));
}

}  // namespace
}  // namespace gpuduel::testing
