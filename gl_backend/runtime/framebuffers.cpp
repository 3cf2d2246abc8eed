#include "runtime/framebuffers.hpp"

#include <fmt/format.h>

#include <gpuduel/error.hpp>

#include "runtime/storage.hpp"

namespace gpuduel::gl {
namespace {

void require_sound_target(const Storage& target, const Storage& first, const Pass& pass) {
  const auto refuse = [&](std::string_view fault) {
    throw std::logic_error(fmt::format("a pass may not draw into '{}': {}", target.info().name, fault));
  };
  if (target.info().role == Role::input) refuse("it is an input");
  if (target.layout().width() != first.layout().width() ||
      target.layout().height() != first.layout().height()) {
    refuse("its size is not that of the first target");
  }
  if (pass.blend != Blend::replace && target.sampled() != Sampled::floats &&
      target.sampled() != Sampled::depths) {
    refuse("only floats can be blended");
  }
  for (const Binding& binding : pass.textures) {
    if (&binding.texture.get().storage() == &target) refuse("it also samples it; use a PingPong");
  }
}

Object make_framebuffer(const std::vector<const Storage*>& attachments) {
  Object framebuffer = Object::framebuffer();
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer.name());
  std::vector<GLenum> outputs;
  for (const Storage* target : attachments) {
    for (int plane = 0; plane < target->layout().planes(); ++plane) {
      const auto output = static_cast<int>(outputs.size());
      target->attach(GL_DRAW_FRAMEBUFFER, output, plane);
      if (target->sampled() != Sampled::depths) outputs.push_back(GL_COLOR_ATTACHMENT0 + output);
    }
  }
  glDrawBuffers(static_cast<GLsizei>(outputs.size()), outputs.data());
  const GLenum status = glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER);
  if (status != GL_FRAMEBUFFER_COMPLETE) {
    throw DeviceError(
        fmt::format("OpenGL cannot draw into '{}' (status {:#x})", attachments.front()->info().name, status));
  }
  return framebuffer;
}

}  // namespace

std::vector<const Storage*> attachments_of(const Pass& pass) {
  std::vector<const Storage*> attachments;
  attachments.reserve(pass.into.textures.size() + 1);
  for (const Texture& target : pass.into.textures) attachments.push_back(&target.storage());
  if (pass.depth) attachments.push_back(&pass.depth->buffer.get().storage());
  if (attachments.empty()) throw std::logic_error("a pass needs a target");
  return attachments;
}

void require_sound_targets(const Pass& pass) {
  const std::vector<const Storage*> attachments = attachments_of(pass);
  for (const Storage* target : attachments) require_sound_target(*target, *attachments.front(), pass);
}

void Framebuffers::bind(const Pass& pass) {
  require_sound_targets(pass);
  const std::vector<const Storage*> attachments = attachments_of(pass);
  std::vector<std::uint64_t> key;
  key.reserve(attachments.size());
  for (const Storage* target : attachments) key.push_back(target->serial());
  auto found = by_targets_.find(key);
  if (found == by_targets_.end()) found = by_targets_.emplace(key, make_framebuffer(attachments)).first;
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, found->second.name());
}

}  // namespace gpuduel::gl
