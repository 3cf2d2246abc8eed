#include "runtime/backlog.hpp"

#include <algorithm>

#include "runtime/draws.hpp"

namespace gpuduel::gl {
namespace {

/// Even an empty draw takes the GPU microseconds.
constexpr Index least_turns = Index{1} << 16;

/// It also ends if the context is lost, which the step's own check then reports.
void wait_for(GLsync fence) {
  constexpr GLuint64 slice_ns = 100'000'000;
  while (glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, slice_ns) == GL_TIMEOUT_EXPIRED) {
  }
}

}  // namespace

void Backlog::add(Index turns) {
  turns_in_batch_ += std::max(turns, least_turns);
  if (turns_in_batch_ < turns_per_draw) return;
  turns_in_batch_ = 0;
  batch_ends_.emplace_back(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0),
                           [](GLsync fence) { glDeleteSync(fence); });
  glFlush();
  if (batch_ends_.size() <= most_batches) return;
  wait_for(batch_ends_.front().get());
  batch_ends_.pop_front();
}

}  // namespace gpuduel::gl
