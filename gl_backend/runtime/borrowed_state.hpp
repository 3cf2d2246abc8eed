#pragma once

#include <functional>
#include <vector>

#include "runtime/object.hpp"

namespace gpuduel::gl {

/// Keeps the state of somebody else's context. While it lives, what passes rely on is as in a new context.
class BorrowedState {
 public:
  /// Throws DeviceError if the owner is in the middle of something that passes would disturb.
  BorrowedState();
  ~BorrowedState();
  BorrowedState(const BorrowedState&) = delete;
  BorrowedState& operator=(const BorrowedState&) = delete;

 private:
  void keep_bindings();
  void keep_texture_units();
  void keep_switches();
  void keep_rasteriser();
  void keep_outputs();
  void keep_pixel_storage();

  /// Each puts one thing back. They run last to first.
  std::vector<std::function<void()>> undo_;
};

/// Tells one context from all others, which may well have objects of the same names.
class ContextMark {
 public:
  ContextMark();
  bool is_current() const;

 private:
  Object vertex_array_ = Object::vertex_array();
  GLuint serial_;
};

}  // namespace gpuduel::gl
