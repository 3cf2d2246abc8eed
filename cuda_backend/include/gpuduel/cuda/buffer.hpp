#pragma once

#include <memory>
#include <string_view>
#include <utility>

#include <gpuduel/cuda/span.hpp>
#include <gpuduel/error.hpp>
#include <gpuduel/workspace.hpp>

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

/// Throws DeviceError, naming the call, unless it succeeded.
void check(cudaError_t status, std::string_view call);

namespace detail {
class Staging;
}

/// Device memory of any type. A shape of two dimensions has padded rows; any other is one padded list.
class Allocation final : public DeviceArray {
 public:
  Allocation(ArrayInfo array, cudaStream_t stream, detail::Staging* staging = nullptr);
  ~Allocation() override;

  void* data() const { return data_; }
  Index pitch_bytes() const { return pitch_bytes_; }
  Index device_bytes() const override { return rows_ * pitch_bytes_; }

  void upload(const AnyArray& values);
  AnyArray download() const override;
  void poison() override;
  void copy_from(const DeviceArray& source) override;

 private:
  void transfer(void* to, Index to_pitch, const void* from, Index from_pitch, cudaMemcpyKind direction) const;

  cudaStream_t stream_;
  detail::Staging* staging_;
  Index rows_;
  Index row_bytes_;
  Index pitch_bytes_;
  void* data_ = nullptr;
};

/// Owns an array in device memory, and turns into a Span or a Grid when it is passed to a kernel.
template <class T>
class Buffer {
 public:
  Buffer(std::shared_ptr<Allocation> memory, Shape shape)
      : memory_(std::move(memory)), shape_(std::move(shape)) {}
  ~Buffer() = default;
  Buffer(Buffer&&) noexcept = default;
  Buffer& operator=(Buffer&&) noexcept = default;

  T* data() const { return static_cast<T*>(memory_->data()); }
  const Shape& shape() const { return shape_; }
  Index size() const { return element_count(shape_); }

  /// All the values, and in a grid with padded rows the padding too.
  Span<T> span() const { return {data(), shape_.size() == 2 ? shape_.front() * pitch() : size()}; }

  Grid<T> grid() const { return {data(), grid_side(shape_.at(1)), grid_side(shape_.at(0)), pitch()}; }

  operator Span<T>() const { return span(); }
  operator Span<const T>() const { return span(); }
  operator Grid<T>() const { return grid(); }
  operator Grid<const T>() const { return grid(); }

  void upload(const AnyArray& values) { memory_->upload(values); }
  auto download() const { return memory_->download().template as<T>(); }

 private:
  Index pitch() const { return memory_->pitch_bytes() / Index{sizeof(T)}; }

  static int grid_side(Index extent) {
    if (extent > Index{1} << 30) throw Unsupported("a grid may have at most 2^30 rows or columns");
    return static_cast<int>(extent);
  }

  std::shared_ptr<Allocation> memory_;
  Shape shape_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
