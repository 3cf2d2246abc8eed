#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include <gpuduel/gl/pass.hpp>

#include "runtime/object.hpp"

namespace gpuduel::gl {

/// A framebuffer for each set of targets that a job draws into, kept because drivers are slow to check a new
/// one.
class Framebuffers {
 public:
  /// Throws std::logic_error if the pass samples a target, draws into an input, or has targets of two sizes.
  void bind(const Pass& pass);

 private:
  std::map<std::vector<std::uint64_t>, Object> by_targets_;
};

/// The textures that a pass draws into, with its depth buffer last.
std::vector<const Storage*> attachments_of(const Pass& pass);

/// Throws std::logic_error for targets into which OpenGL would draw wrongly, and say nothing.
void require_sound_targets(const Pass& pass);

}  // namespace gpuduel::gl
