#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <gpuduel/cuda/buffer.hpp>
#include <gpuduel/job.hpp>
#include <gpuduel/workspace.hpp>

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

struct Extent {
  Index x;
  Index y;
  Index z;

  constexpr Extent(Index along_x, Index along_y = 1, Index along_z = 1)
      : x(along_x), y(along_y), z(along_z) {}
};

struct Launch {
  /// With no blocks, nothing is launched.
  Extent blocks;
  Extent threads;
  Index shared_bytes = 0;
};

/// At least one thread for each of `count` items.
constexpr Launch thread_per(Index count) { return {.blocks = ceil_div(count, 256), .threads = 256}; }

/// What a job may use of the GPU.
struct Resources {
  cudaStream_t stream = nullptr;
  int multiprocessors = 0;
  /// The most dynamic shared memory that one block can ask for.
  Index shared_bytes = 0;
  /// Speeds up large transfers, where a device has it.
  detail::Staging* staging = nullptr;
};

namespace detail {

/// Picks "step<4>" out of the compiler's spelling of kernel_name<step<4>>.
std::string name_in_signature(std::string_view signature);

template <auto kernel>
const std::string& kernel_name() {
  static const std::string name = name_in_signature(__PRETTY_FUNCTION__);
  return name;
}

/// The bytes of an argument that may hold the address of something that the kernel writes.
template <class Argument>
std::span<const std::byte> writable_memory(const Argument& argument) {
  if constexpr (requires { *argument.data = *argument.data; }) {
    return std::as_bytes(std::span(&argument.data, 1));
  } else if constexpr (std::is_class_v<Argument> && !requires { *argument.data; }) {
    return std::as_bytes(std::span(&argument, 1));  // A struct may have spans among its members.
  } else {
    return {};
  }
}

}  // namespace detail

/// Through this a CUDA job allocates its buffers and launches its kernels.
class Workspace final : public gpuduel::Workspace {
 public:
  explicit Workspace(Resources resources) : resources_(resources) {}

  template <class T>
  Buffer<T> input(std::string name, const Shape& shape, Packing packing = {}) {
    return buffer<T>(std::move(name), shape, packing, Role::input);
  }

  template <class T>
  Buffer<T> output(std::string name, const Shape& shape, Packing packing = {}) {
    return buffer<T>(std::move(name), shape, packing, Role::output);
  }

  template <class T>
  Buffer<T> scratch(std::string name, const Shape& shape, Packing packing = {}) {
    return buffer<T>(std::move(name), shape, packing, Role::scratch);
  }

  /// `kernel<<<blocks, threads>>>(arguments...)`, checked and observed.
  template <auto kernel, class... Arguments>
  void launch(const Launch& launch, const Arguments&... arguments) {
    start(detail::kernel_name<kernel>(), kernel, launch, arguments...);
  }

  /// Sets every byte.
  template <class T>
  void fill_bytes(Span<T> values, unsigned char byte = 0) {
    set_bytes(values.data, byte, values.size * Index{sizeof(T)});
  }

  template <class T>
  void copy(Span<T> to, std::type_identity_t<Span<const T>> from) {
    if (from.size > to.size) throw std::logic_error("a copy is larger than its target");
    copy_bytes(to.data, from.data, from.size * Index{sizeof(T)}, cudaMemcpyDeviceToDevice);
  }

  /// Waits for a few values, to steer the next launch by.
  template <class T>
  std::vector<std::remove_const_t<T>> read(Span<T> from) {
    std::vector<std::remove_const_t<T>> values(from.size);
    copy_bytes(values.data(), from.data, from.size * Index{sizeof(T)}, cudaMemcpyDeviceToHost);
    return values;
  }

  /// Sends a few values, such as a list of work, to the start of `to`.
  template <class T>
  void write(Span<T> to, const std::vector<T>& values) {
    if (std::ssize(values) > to.size) throw std::logic_error("a write is larger than its target");
    copy_bytes(to.data, values.data(), std::ssize(values) * Index{sizeof(T)}, cudaMemcpyHostToDevice);
  }

  /// Counts and checks a library call that launches kernels of its own on stream().
  void library_call(std::string_view name, cudaError_t status);

  cudaStream_t stream() const { return resources_.stream; }
  int multiprocessors() const { return resources_.multiprocessors; }
  Index max_shared_bytes() const { return resources_.shared_bytes; }
  void finish() override;

 private:
  template <class T>
  Buffer<T> buffer(std::string name, const Shape& shape, Packing packing, Role role) {
    static_assert(sizeof(T) % 4 == 0, "device arrays are made of 32-bit words");
    ArrayInfo info{.name = std::move(name), .shape = shape, .packing = packing, .role = role};
    if constexpr (Element<T>) {
      info.type = element_type_of<T>;
    } else {  // A struct shows as its words.
      info.type = ElementType::u32;
      if (info.shape.empty()) info.shape = {1};
      info.shape.back() *= sizeof(T) / 4;
    }
    return {allocate(std::move(info)), shape};
  }

  template <class... Parameters>
  void start(const std::string& name, void (*kernel)(Parameters...), const Launch& launch,
             std::type_identity_t<Parameters>... arguments) {
    if (launch.blocks.x == 0 || launch.blocks.y == 0 || launch.blocks.z == 0) return;
    std::array<void*, sizeof...(Parameters)> addresses{static_cast<void*>(&arguments)...};
#ifdef GPUDUEL_SIMULATED
    simulator::declare_kernel(kernel, name);
#endif
    check(enqueue(reinterpret_cast<const void*>(kernel), launch, addresses.data()), name);
    dispatched([&] { return describe(name, launch, {detail::writable_memory(arguments)...}); });
  }

  std::shared_ptr<Allocation> allocate(ArrayInfo info);
  void set_bytes(void* to, unsigned char byte, Index count);
  void copy_bytes(void* to, const void* from, Index count, cudaMemcpyKind direction);
  cudaError_t enqueue(const void* kernel, const Launch& launch, void** arguments) const;
  Dispatch describe(std::string_view name, const Launch& launch,
                    const std::vector<std::span<const std::byte>>& arguments) const;

  Resources resources_;
};

#ifdef GPUDUEL_SIMULATED
inline constexpr VariantMaker<Workspace> variant{"cuda-sim"};
#else
inline constexpr VariantMaker<Workspace> variant{"cuda"};
#endif

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
