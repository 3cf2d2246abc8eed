// A GPU copies only to and from pinned host memory. The driver passes other memory through a small pinned
// buffer on one thread, at a fifth of the bus's speed. So a large copy goes through two pinned chunks of our
// own: while the GPU copies one, several threads fill or empty the other.
#pragma once

#include <memory>

#include <gpuduel/cuda/buffer.hpp>

namespace gpuduel::cuda::inline GPUDUEL_TARGET::detail {

/// A copy of rows that lie a pitch apart. The host's rows have no gaps between them.
struct RowCopy {
  std::byte* to;
  Index to_pitch;
  const std::byte* from;
  Index from_pitch;
  Index row_bytes;
  Index rows;
  cudaMemcpyKind direction;

  Index bytes() const { return rows * row_bytes; }
  bool has_gaps() const { return rows > 1 && (to_pitch != row_bytes || from_pitch != row_bytes); }
  void enqueue(cudaStream_t stream) const;
};

class Staging {
 public:
  /// The chunks are pinned by the first copy that needs them.
  explicit Staging(Index chunk_bytes = Index{1} << 25) : chunk_bytes_(chunk_bytes) {}

  /// The copy is complete once the stream is.
  void carry_out(RowCopy copy, cudaStream_t stream);

 private:
  /// The rows that go through a chunk in one turn. There are none past the end.
  RowCopy piece(const RowCopy& whole, Index turn) const;
  std::byte* chunk(Index turn) const;
  void upload(const RowCopy& whole, cudaStream_t stream) const;
  void download(const RowCopy& whole, cudaStream_t stream) const;

  Index chunk_bytes_;
  std::unique_ptr<void, decltype(&cudaFreeHost)> chunks_{nullptr, cudaFreeHost};
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::detail
