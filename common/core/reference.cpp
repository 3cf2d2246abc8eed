#include <gpuduel/reference.hpp>

#include <algorithm>
#include <future>
#include <thread>
#include <vector>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace gpuduel {
namespace {

#ifdef __x86_64__
constexpr std::uint64_t flush_bits = 0x8040;  // MXCSR: flush to zero, and denormals are zero.
constexpr std::uint64_t rounding_bits = 0x6000;
std::uint64_t float_control() { return _mm_getcsr(); }
void set_float_control(std::uint64_t control) { _mm_setcsr(static_cast<unsigned>(control)); }
#elif defined(__aarch64__)
constexpr std::uint64_t flush_bits = 1U << 24;  // FPCR.FZ
constexpr std::uint64_t rounding_bits = 3U << 22;
std::uint64_t float_control() {
  std::uint64_t control = 0;
  asm volatile("mrs %0, fpcr" : "=r"(control));
  return control;
}
void set_float_control(std::uint64_t control) { asm volatile("msr fpcr, %0" : : "r"(control)); }
#else
#error "gpuduel can flush subnormals only on x86-64 and AArch64"
#endif

constexpr double operations_worth_a_thread = 1 << 20;

}  // namespace

FloatMode::FloatMode(Subnormals subnormals) : saved_(float_control()) {
  const std::uint64_t ieee = saved_ & ~(flush_bits | rounding_bits);
  set_float_control(subnormals == Subnormals::flush ? ieee | flush_bits : ieee);
}

FloatMode::~FloatMode() { set_float_control(saved_); }

void parallel_for(Index count, Index cost, const std::function<void(Index, Index)>& body) {
  static const double cores = std::max(1U, std::thread::hardware_concurrency());
  const double worthwhile =
      static_cast<double>(count) * static_cast<double>(cost) / operations_worth_a_thread;
  const Index share = ceil_div(count, static_cast<Index>(std::clamp(worthwhile, 1.0, cores)));

  std::vector<std::future<void>> others;
  for (Index begin = share; begin < count; begin += share) {
    others.push_back(std::async(std::launch::async, [&, begin, control = float_control()] {
      set_float_control(control);
      body(begin, std::min(begin + share, count));
    }));
  }
  body(0, share);
  for (std::future<void>& other : others) other.get();
}

}  // namespace gpuduel
