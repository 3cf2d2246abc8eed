#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "runtime/layout.hpp"
#include "runtime/object.hpp"

namespace gpuduel::gl {

/// What a shader sees when it samples.
enum class Sampled { floats, signed_words, unsigned_words, depths };

/// The OpenGL side of a Texture.
class Storage final : public DeviceArray {
 public:
  Storage(const TextureSpec& spec, Role role, bool is_depth, const Layout& layout);

  const Layout& layout() const { return layout_; }
  Sampled sampled() const { return sampled_; }
  GLenum target() const { return target_; }
  GLuint name() const { return texture_.name(); }
  GLenum internal_format() const;

  /// Unlike a name, never used again for another texture.
  std::uint64_t serial() const { return serial_; }

  /// To the framebuffer that is bound to `binding`.
  void attach(GLenum binding, int output, int plane) const;

  void upload(const AnyArray& values);
  /// Sets every word, and then tells the listener of `on_fill`.
  void fill(std::uint32_t word);
  void on_fill(std::function<void()> listener) { on_fill_ = std::move(listener); }
  void swap_contents(Storage& other);

  /// Points transform feedback at the capture buffer, from one of its words on.
  void bind_capture_buffer(Index first_word) const;
  /// Copies the rows that hold some words from the capture buffer to the texture, on the device.
  void take_captured(Index first_word, Index count) const;

  Index device_bytes() const override;
  AnyArray download() const override;
  void poison() override;
  void copy_from(const DeviceArray& source) override;

 private:
  Object framebuffer_of(GLenum binding, int plane) const;
  /// Makes each float one that the texture holds exactly, since drivers do not round alike.
  void copy_rounded(void* to, const void* from, Index count) const;
  std::uint32_t rounded_word(std::uint32_t word) const;
  void set_words(std::uint32_t word);

  Layout layout_;
  Sampled sampled_;
  Precision precision_;
  GLenum target_;
  Object texture_ = Object::texture();
  std::optional<Object> capture_buffer_;
  std::uint64_t serial_;
  std::function<void()> on_fill_;
};

}  // namespace gpuduel::gl
