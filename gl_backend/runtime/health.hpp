#pragma once

#include <gpuduel/array.hpp>

#include "runtime/object.hpp"

namespace gpuduel::gl {

/// Finds the faults that OpenGL need not report as errors: a reset of the GPU, and a draw that never ran.
/// Either would leave a wrong result behind. Make it while its context is current.
class Health {
 public:
  Health();

  /// Call it before each draw. With 0 it only starts the device's counter, to keep that out of a timing.
  void expect(Index primitives);

  /// Throws DeviceError unless the context lives, no call has failed, and the device has seen all that was
  /// expected.
  void check();

  /// Throws DeviceError if the context is lost, now or ever before.
  void require_context();

  /// Stops counting, after work that has failed in some other way.
  void forget();

 private:
  bool reports_resets_ = GLAD_GL_ARB_robustness != 0;
  bool is_lost_ = false;

  Object counter_ = Object::query();
  /// 0 where the driver has no such counter.
  GLint counter_bits_ = 0;
  bool is_counting_ = false;
  Index expected_ = 0;
};

}  // namespace gpuduel::gl
