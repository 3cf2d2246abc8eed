#include "runtime/staging.hpp"

#include <algorithm>

#include "core/copying_threads.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::detail {
namespace {

void wait_for(cudaStream_t stream) { check(cudaStreamSynchronize(stream), "a transfer"); }

}  // namespace

void RowCopy::enqueue(cudaStream_t stream) const {
  if (has_gaps()) {
    check(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, row_bytes, rows, direction, stream),
          "cudaMemcpy2DAsync");
  } else {
    check(cudaMemcpyAsync(to, from, bytes(), direction, stream), "cudaMemcpyAsync");
  }
}

void Staging::carry_out(RowCopy copy, cudaStream_t stream) {
  if (!copy.has_gaps()) {  // As rows of one word, it can be cut anywhere.
    copy.rows = copy.bytes() / 4;
    copy.to_pitch = copy.from_pitch = copy.row_bytes = 4;
  }
  const bool gains = copy.direction != cudaMemcpyDeviceToDevice && copy.bytes() >= chunk_bytes_ / 4;
  if (!gains || copy.row_bytes > chunk_bytes_) {
    copy.enqueue(stream);
    return;
  }
  if (!chunks_) {
    void* pinned = nullptr;
    check(cudaMallocHost(&pinned, 2 * chunk_bytes_), "cudaMallocHost");
    chunks_.reset(pinned);
  }
  if (copy.direction == cudaMemcpyHostToDevice) {
    upload(copy, stream);
  } else {
    download(copy, stream);
  }
}

RowCopy Staging::piece(const RowCopy& whole, Index turn) const {
  const Index most_rows = chunk_bytes_ / whole.row_bytes;
  const Index first = turn * most_rows;
  RowCopy part = whole;
  part.rows = std::clamp<Index>(whole.rows - first, 0, most_rows);
  if (part.rows > 0) {
    part.to += first * whole.to_pitch;
    part.from += first * whole.from_pitch;
  }
  return part;
}

std::byte* Staging::chunk(Index turn) const {
  return static_cast<std::byte*>(chunks_.get()) + turn % 2 * chunk_bytes_;
}

void Staging::upload(const RowCopy& whole, cudaStream_t stream) const {
  CopyingThreads threads(piece(whole, 0).bytes());
  for (Index turn = 0; piece(whole, turn).rows > 0; ++turn) {
    RowCopy part = piece(whole, turn);
    threads.copy(chunk(turn), part.from, part.bytes());
    wait_for(stream);  // This frees the other chunk for the next turn.
    part.from = chunk(turn);
    part.enqueue(stream);
  }
}

void Staging::download(const RowCopy& whole, cudaStream_t stream) const {
  const auto fetch = [&](Index turn) {
    RowCopy part = piece(whole, turn);
    part.to = chunk(turn);
    if (part.rows > 0) part.enqueue(stream);
  };
  fetch(0);
  CopyingThreads threads(piece(whole, 0).bytes());
  for (Index turn = 0; piece(whole, turn).rows > 0; ++turn) {
    wait_for(stream);
    fetch(turn + 1);
    const RowCopy part = piece(whole, turn);
    threads.copy(part.to, chunk(turn), part.bytes());
  }
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::detail
