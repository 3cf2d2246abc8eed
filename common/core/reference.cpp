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
// The low half is MXCSR. The high half is the control word of the x87, which computes long doubles.
constexpr std::uint64_t flush_bits = 0x8040;               // Flush to zero, and denormals are zero.
constexpr std::uint64_t plain_control = 0x037f'0000'1f80;  // Round to nearest, and trap nothing.

/// Both units flag exceptions by the same bits, and fetestexcept reads them together. So MXCSR keeps all.
std::uint64_t float_control() {
  std::uint16_t control = 0;
  std::uint16_t status = 0;
  asm volatile("fnstcw %0; fnstsw %1" : "=m"(control), "=m"(status));
  return std::uint64_t{control} << 32 | _mm_getcsr() | (status & 0x3fU);
}

void set_float_control(std::uint64_t both) {
  const auto control = static_cast<std::uint16_t>(both >> 32);
  asm volatile("fnclex; fldcw %0" : : "m"(control));
  _mm_setcsr(static_cast<unsigned>(both));
}
#elif defined(__aarch64__)
// The low half is FPCR. The high half is FPSR, which flags the exceptions.
constexpr std::uint64_t flush_bits = 1U << 24;  // FPCR.FZ
constexpr std::uint64_t plain_control = 0;

std::uint64_t float_control() {
  std::uint64_t control = 0;
  std::uint64_t status = 0;
  asm volatile("mrs %0, fpcr; mrs %1, fpsr" : "=r"(control), "=r"(status));
  return status << 32 | control;
}

void set_float_control(std::uint64_t both) {
  asm volatile("msr fpcr, %0; msr fpsr, %1" : : "r"(both & 0xffff'ffff), "r"(both >> 32));
}
#else
#error "gpuduel can flush subnormals only on x86-64 and AArch64"
#endif

constexpr double operations_worth_a_thread = 1 << 20;

}  // namespace

FloatMode::FloatMode(Subnormals subnormals) : saved_(float_control()) {
  set_float_control(subnormals == Subnormals::flush ? plain_control | flush_bits : plain_control);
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
