#include <gpuduel/cuda.cuh>

#include <algorithm>
#include <atomic>
#include <string>

#include "core/blank_array.hpp"
#include "runtime/staging.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {
namespace {

#ifndef GPUDUEL_SIMULATED
__global__ void poison_words(Span<std::uint32_t> words) {
  for (Index i = thread_index(); i < words.size; i += thread_count()) words[i] = poison_word;
}
#endif

/// After a kernel's fault, such as an illegal address, every call of the process fails in the same way.
bool is_sticky(cudaError_t status) {
  constexpr int first_fault = 700;
  constexpr int last_fault = 799;
  const int code = status;
  return code >= first_fault && code <= last_fault && cudaDeviceSynchronize() == status;
}

}  // namespace

void check(cudaError_t status, std::string_view call) {
  if (status == cudaSuccess) return;
  const std::string cause = cudaGetErrorString(status);
  cudaGetLastError();  // Or the next launch would be blamed too.
  static std::atomic<bool> has_ended = false;
  if (is_sticky(status) && has_ended.exchange(true))
    throw DeviceError("CUDA: not run, because an earlier kernel's fault ended CUDA for this process (" +
                      cause + ")");
  throw DeviceError("CUDA: " + std::string(call) + " failed: " + cause);
}

Allocation::Allocation(ArrayInfo array, cudaStream_t stream, detail::Staging* staging)
    : DeviceArray(std::move(array)),
      stream_(stream),
      staging_(staging),
      rows_(info().shape.size() == 2 ? info().shape.front() : 1),
      row_bytes_(element_count(info().shape) / std::max<Index>(rows_, 1) * size_of(info().type)),
      pitch_bytes_(round_up(row_bytes_, Index{4} * info().packing.channels)) {
  if (info().packing.planes != 1) throw std::logic_error("CUDA buffers have no planes");
  if (device_bytes() == 0) return;
  check(cudaMalloc(&data_, device_bytes()),
        "cudaMalloc of " + std::to_string(device_bytes()) + " bytes for '" + info().name + "'");
}

Allocation::~Allocation() { cudaFree(data_); }

void Allocation::transfer(void* to, Index to_pitch, const void* from, Index from_pitch,
                          cudaMemcpyKind direction) const {
  if (device_bytes() == 0) return;
  const detail::RowCopy copy{.to = static_cast<std::byte*>(to),
                             .to_pitch = to_pitch,
                             .from = static_cast<const std::byte*>(from),
                             .from_pitch = from_pitch,
                             .row_bytes = row_bytes_,
                             .rows = rows_,
                             .direction = direction};
  if (staging_ != nullptr) {
    staging_->carry_out(copy, stream_);
  } else {
    copy.enqueue(stream_);
  }
  check(cudaStreamSynchronize(stream_), "the transfer of '" + info().name + "'");
}

void Allocation::upload(const AnyArray& values) {
  require_fit(values);
  transfer(data_, pitch_bytes_, values.bytes().data(), row_bytes_, cudaMemcpyHostToDevice);
}

AnyArray Allocation::download() const {
  const BlankArray values(info().type, info().shape);
  transfer(values.bytes(), row_bytes_, data_, pitch_bytes_, cudaMemcpyDeviceToHost);
  return values.filled();
}

void Allocation::poison() {
#ifdef GPUDUEL_SIMULATED
  // The checker would take a kernel's stores for writes.
  simulator::poison_buffer(data_, info().name.c_str(), size_of(info().type));
#else
  const Span<std::uint32_t> words{static_cast<std::uint32_t*>(data_), device_bytes() / 4};
  const Index blocks = std::min<Index>(ceil_div(words.size, 256 * 64), 4096);
  Workspace({.stream = stream_}).launch<poison_words>({.blocks = blocks, .threads = 256}, words);
#endif
}

void Allocation::copy_from(const DeviceArray& source) {
  const auto& from = dynamic_cast<const Allocation&>(source);
  transfer(data_, pitch_bytes_, from.data_, from.pitch_bytes_, cudaMemcpyDeviceToDevice);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
