#include <gpuduel/cuda/workspace.hpp>

#include <algorithm>
#include <cstring>

#include "core/capacity.hpp"
#include "core/host_memory.hpp"
#include "runtime/current_device.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {
namespace {

/// An extent that does not fit becomes one that the launch refuses, rather than a smaller one.
dim3 to_dim3(const Extent& extent) {
  const auto side = [](Index size) {
    return std::in_range<unsigned>(size) ? static_cast<unsigned>(size) : 0U;
  };
  return {side(extent.x), side(extent.y), side(extent.z)};
}

/// Removes the scope that `name` ends with: `cuda`, `Sum<float>`, or a compiler's word for an unnamed one.
void drop_scope(std::string& name) {
  for (int depth = 0; !name.empty(); name.pop_back()) {
    const char last = name.back();
    if (depth == 0 && (last == '<' || last == '(' || last == ' ')) return;
    if (last == '>' || last == ')') ++depth;
    if (last == '<' || last == '(') --depth;
  }
}

/// Every word that is placed as a pointer would be. One that is none is not likely to lie inside an array.
std::vector<const void*> addresses_in(const std::vector<std::span<const std::byte>>& arguments) {
  std::vector<const void*> addresses;
  for (std::span<const std::byte> bytes : arguments) {
    for (; bytes.size() >= sizeof(void*); bytes = bytes.subspan(sizeof(void*))) {
      std::memcpy(static_cast<void*>(&addresses.emplace_back()), bytes.data(), sizeof(void*));
    }
  }
  return addresses;
}

std::vector<const DeviceArray*> arrays_holding(const std::vector<const void*>& addresses,
                                               const Workspace& workspace) {
  std::vector<const DeviceArray*> holders;
  for (const std::shared_ptr<DeviceArray>& array : workspace.arrays()) {
    const auto* const begin = static_cast<const std::byte*>(dynamic_cast<const Allocation&>(*array).data());
    const auto is_inside = [&](const void* address) {
      return std::less_equal<>()(begin, address) && std::less<>()(address, begin + array->device_bytes());
    };
    if (array->info().role != Role::input && std::ranges::any_of(addresses, is_inside))
      holders.push_back(array.get());
  }
  return holders;
}

}  // namespace

std::string detail::name_in_signature(std::string_view signature) {
  constexpr std::string_view marker = "kernel = ";
  const std::size_t start = signature.find(marker);
  if (start == std::string_view::npos) return std::string(signature);
  signature.remove_prefix(start + marker.size());
  signature = signature.substr(0, std::min(signature.find(';'), signature.rfind(']')));

  std::string name;
  for (; !signature.empty(); signature.remove_prefix(1)) {
    if (signature.starts_with("::")) {
      drop_scope(name);
      signature.remove_prefix(1);
    } else if (signature.front() != '&' && !signature.starts_with(" >")) {
      name += signature.front();
    }
  }
  return name;
}

std::shared_ptr<Allocation> Workspace::allocate(ArrayInfo info) {
  require_preparing("allocate");
  const auto bytes = static_cast<double>(element_count(info.shape) * size_of(info.type));
  if (bytes >= bytes_worth_asking) require_capacity(*this, info.name, bytes, current_device());
  auto memory = std::make_shared<Allocation>(std::move(info), stream(), resources_.staging);
  track(memory);
  return memory;
}

void Workspace::set_bytes(void* to, unsigned char byte, Index count) {
  if (count == 0) return;
  check(cudaMemsetAsync(to, byte, count, stream()), "cudaMemsetAsync");
  dispatched([&] { return Dispatch{"fill", {count / 4, 1, 1}, arrays_holding({to}, *this)}; });
}

void Workspace::copy_bytes(void* to, const void* from, Index count, cudaMemcpyKind direction) {
  if (count == 0) return;
  check(cudaMemcpyAsync(to, from, count, direction, stream()), "cudaMemcpyAsync");
  if (direction == cudaMemcpyDeviceToHost) {
    finish();
    return;
  }
  const std::string_view name = direction == cudaMemcpyHostToDevice ? "write" : "copy";
  dispatched([&] { return Dispatch{name, {count / 4, 1, 1}, arrays_holding({to}, *this)}; });
}

cudaError_t Workspace::enqueue(const void* kernel, const Launch& launch, void** arguments) const {
  constexpr Index granted_without_asking = Index{32} * 1024;  // 48 KB, less room for static shared memory.
  if (launch.shared_bytes > granted_without_asking) {
    const cudaError_t status = cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                                    static_cast<int>(launch.shared_bytes));
    if (status != cudaSuccess) return status;
  }
  return cudaLaunchKernel(kernel, to_dim3(launch.blocks), to_dim3(launch.threads), arguments,
                          launch.shared_bytes, stream());
}

Dispatch Workspace::describe(std::string_view name, const Launch& launch,
                             const std::vector<std::span<const std::byte>>& arguments) const {
  return {.program = name,
          .extent = {launch.blocks.x * launch.threads.x, launch.blocks.y * launch.threads.y,
                     launch.blocks.z * launch.threads.z},
          .written = arrays_holding(addresses_in(arguments), *this)};
}

void Workspace::library_call(std::string_view name, cudaError_t status) {
  check(status, name);
  dispatched([&] { return Dispatch{.program = name}; });
}

void Workspace::finish() { check(cudaStreamSynchronize(stream()), "a kernel"); }

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
