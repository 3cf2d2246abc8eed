// Device memory, for a lab's cuda_driver.cpp. It is compiled with the student's file, by nvcc or for the
// simulator.
#pragma once

#include <cstring>

#include "driver.hpp"

#ifdef GPUDUEL_SIMULATED
#include <simulator/launch_count.hpp>
#endif

namespace gpuduel::lab::detail {

#ifdef GPUDUEL_SIMULATED
using simulator::launch_count;

/// The simulator has guard zones of its own, and names the kernel that wrote to one.
constexpr std::size_t guard_words = 0;
constexpr const char* advice = "";
#else
constexpr std::size_t guard_words = 4096;
constexpr const char* advice = "\nWith `--on cuda-sim`, the simulator can often say more.";

static long launches = 0;
inline long launch_count() { return launches; }

// nvcc turns every <<< >>> into a call of this function, which the linker's --wrap sends here first.
extern "C" unsigned __real___cudaPushCallConfiguration(dim3, dim3, std::size_t, cudaStream_t);
extern "C" unsigned __wrap___cudaPushCallConfiguration(dim3 blocks, dim3 threads, std::size_t shared_bytes,
                                                       cudaStream_t stream) {
  ++launches;
  return __real___cudaPushCallConfiguration(blocks, threads, shared_bytes, stream);
}
#endif

inline void require(cudaError_t status) {
  if (status != cudaSuccess)
    fail(std::string("CUDA reported an error: ") + cudaGetErrorString(status) + advice);
}

#ifdef GPUDUEL_SIMULATED
template <class Work>
double milliseconds_of(const Work& work) {
  work();
  return 0;
}
#else
/// Students launch on the default stream, so the events must be on that one too.
template <class Work>
double milliseconds_of(const Work& work) {
  static cudaEvent_t start = nullptr;
  static cudaEvent_t stop = nullptr;
  if (start == nullptr) require(cudaEventCreate(&start));
  if (stop == nullptr) require(cudaEventCreate(&stop));
  require(cudaEventRecord(start));
  work();
  require(cudaEventRecord(stop));
  require(cudaEventSynchronize(stop));
  float milliseconds = 0;
  require(cudaEventElapsedTime(&milliseconds, start, stop));
  return milliseconds;
}
#endif

/// Device memory between two guard zones. It remembers what it was filled with.
class Memory {
 public:
  /// With no `values`, it holds words that are NaN as floats.
  Memory(std::size_t bytes, const void* values)
      : words_((bytes + 3) / 4), is_input_(values != nullptr), image_(words_ + 2 * guard_words, 0xffdead7fU) {
    if (is_input_) std::memcpy(image_.data() + guard_words, values, bytes);
    require(cudaMalloc(&whole_, 4 * image_.size()));
    require(cudaMemcpy(whole_, image_.data(), 4 * image_.size(), cudaMemcpyHostToDevice));
    all().push_back(this);
  }

  ~Memory() {
    std::erase(all(), this);
    cudaFree(whole_);
  }

  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;

  void* data() const { return whole_ + guard_words; }

  static void require_all_intact() {
    for (const Memory* memory : all()) {
      if (memory->is_input_ && !memory->is_unchanged(guard_words, memory->words_))
        fail("Your code changed its input, which it may only read.");
      if (!memory->is_unchanged(0, guard_words) ||
          !memory->is_unchanged(guard_words + memory->words_, guard_words))
        fail("A kernel wrote outside one of the arrays that it was given.");
    }
  }

 private:
  static std::vector<Memory*>& all() {
    static std::vector<Memory*> live;
    return live;
  }

  bool is_unchanged(std::size_t first, std::size_t count) const {
    if (count == 0) return true;
    std::vector<unsigned> now(count);
    require(cudaMemcpy(now.data(), whole_ + first, 4 * count, cudaMemcpyDeviceToHost));
    return std::memcmp(now.data(), image_.data() + first, 4 * count) == 0;
  }

  std::size_t words_;
  bool is_input_;
  std::vector<unsigned> image_;
  unsigned* whole_ = nullptr;
};

}  // namespace gpuduel::lab::detail

namespace gpuduel::lab {

/// Values on the device that the student's code may only read.
template <class T>
class Input {
 public:
  explicit Input(const Table& table)
      : memory_(table.size() * sizeof(T), std::vector<T>(table.values.begin(), table.values.end()).data()) {}

  operator const T*() const { return static_cast<const T*>(memory_.data()); }

 private:
  detail::Memory memory_;
};

/// Space on the device for outputs or scratch values. It starts out holding rubbish.
template <class T>
class Buffer {
 public:
  explicit Buffer(int size) : size_(size), memory_(size * sizeof(T), nullptr) {}

  operator T*() const { return static_cast<T*>(memory_.data()); }

  std::vector<T> values() const {
    std::vector<T> copy(size_);
    detail::require(cudaMemcpy(copy.data(), memory_.data(), size_ * sizeof(T), cudaMemcpyDeviceToHost));
    return copy;
  }

 private:
  int size_;
  detail::Memory memory_;
};

template <class T>
std::vector<double> download(const Buffer<T>& buffer) {
  const std::vector<T> values = buffer.values();
  return {values.begin(), values.end()};
}

/// Wraps the call of the student's function, which is counted and timed. `work` may be called many times.
template <class Work>
void compute(const Work& work) {
  detail::measure(
      [](const void* address) {
        const long before = detail::launch_count();
        const double milliseconds = detail::milliseconds_of(*static_cast<const Work*>(address));
        detail::require(cudaGetLastError());
        detail::require(cudaDeviceSynchronize());
        return detail::Cost{detail::launch_count() - before, milliseconds};
      },
      &work);
  detail::Memory::require_all_intact();
}

}  // namespace gpuduel::lab
