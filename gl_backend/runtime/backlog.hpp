#pragma once

#include <glad/gl.h>

#include <deque>
#include <memory>
#include <type_traits>

#include <gpuduel/array.hpp>

namespace gpuduel::gl {

/// Keeps the host from getting far ahead of the GPU, since drivers give up on a wait behind many seconds of
/// draws. Use it while its context is current.
class Backlog {
 public:
  /// More than one, so that the GPU has work while the host waits for the oldest.
  static constexpr std::size_t most_batches = 4;

  /// Call it after each draw. Draws form batches of `turns_per_draw`.
  void add(Index turns);

 private:
  using Fence = std::unique_ptr<std::remove_pointer_t<GLsync>, void (*)(GLsync)>;

  std::deque<Fence> batch_ends_;
  Index turns_in_batch_ = 0;
};

}  // namespace gpuduel::gl
