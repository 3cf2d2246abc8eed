#include "runtime/health.hpp"

#include <bit>

#include <fmt/format.h>

#include <gpuduel/error.hpp>

#include "runtime/platform.hpp"

namespace gpuduel::gl {

Health::Health() {
  if (GLAD_GL_ARB_pipeline_statistics_query != 0)
    glGetQueryiv(GL_PRIMITIVES_SUBMITTED_ARB, GL_QUERY_COUNTER_BITS, &counter_bits_);
}

void Health::expect(Index primitives) {
  if (counter_bits_ == 0) return;
  if (!std::exchange(is_counting_, true)) glBeginQuery(GL_PRIMITIVES_SUBMITTED_ARB, counter_.name());
  expected_ += primitives;
}

void Health::check() {
  const auto expected = static_cast<GLuint64>(expected_);
  forget();
  require_context();
  check_errors("a pass or a transfer");
  if (expected == 0 || static_cast<int>(std::bit_width(expected)) > counter_bits_) return;
  GLuint64 seen = 0;
  glGetQueryObjectui64v(counter_.name(), GL_QUERY_RESULT, &seen);
  // It may be more, where a driver clears or copies by drawing.
  if (seen >= expected) return;
  throw DeviceError(fmt::format("OpenGL: a draw was dropped: the device saw {} of {} triangles and points",
                                seen, expected));
}

void Health::require_context() {
  // The status goes back to normal once the GPU has recovered, but the context stays dead.
  is_lost_ = is_lost_ || (reports_resets_ && glGetGraphicsResetStatusARB() != GL_NO_ERROR);
  if (is_lost_) throw DeviceError(context_lost_text);
}

void Health::forget() {
  if (std::exchange(is_counting_, false)) glEndQuery(GL_PRIMITIVES_SUBMITTED_ARB);
  expected_ = 0;
}

}  // namespace gpuduel::gl
