#include "runtime/storage.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <span>

#include <fmt/format.h>

#include <gpuduel/error.hpp>

#include "core/blank_array.hpp"
#include "core/host_memory.hpp"
#include "runtime/bands.hpp"

namespace gpuduel::gl {
namespace {

struct Format {
  GLint internal;
  GLenum channels;
  GLenum word;
};

Format format_of(Sampled sampled, Precision precision, int channels) {
  const auto by_channels = [channels](auto r, auto rg, auto rgba) {
    return std::array{r, rg, rgba}.at(channels / 2);
  };
  const GLenum integer_channels = by_channels(GL_RED_INTEGER, GL_RG_INTEGER, GL_RGBA_INTEGER);
  switch (sampled) {
    case Sampled::depths: return {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT};
    case Sampled::signed_words: return {by_channels(GL_R32I, GL_RG32I, GL_RGBA32I), integer_channels, GL_INT};
    case Sampled::unsigned_words:
      return {by_channels(GL_R32UI, GL_RG32UI, GL_RGBA32UI), integer_channels, GL_UNSIGNED_INT};
    case Sampled::floats: break;
  }
  const GLenum float_channels = by_channels(GL_RED, GL_RG, GL_RGBA);
  const std::array by_precision{by_channels(GL_R32F, GL_RG32F, GL_RGBA32F),
                                by_channels(GL_R16F, GL_RG16F, GL_RGBA16F),
                                by_channels(GL_R8, GL_RG8, GL_RGBA8)};
  return {by_precision.at(static_cast<std::size_t>(precision)), float_channels, GL_FLOAT};
}

void define_image(GLenum target, const Format& format, const Layout& layout) {
  if (layout.planes() == 1) {
    glTexImage2D(target, 0, format.internal, layout.width(), layout.height(), 0, format.channels, format.word,
                 nullptr);
  } else {
    glTexImage3D(target, 0, format.internal, layout.width(), layout.height(), layout.planes(), 0,
                 format.channels, format.word, nullptr);
  }
}

Sampled sampled_as(const TextureSpec& spec) {
  if (!spec.as_bits && spec.type == ElementType::f32) return Sampled::floats;
  if (!spec.as_bits && spec.type == ElementType::i32) return Sampled::signed_words;
  return Sampled::unsigned_words;
}

GLenum target_of(const TextureSpec& spec) {
  if (spec.packing.planes == 1) return spec.rectangle ? GL_TEXTURE_RECTANGLE : GL_TEXTURE_2D;
  if (spec.rectangle)
    throw std::logic_error(fmt::format("the rectangle '{}' may not have planes", spec.name));
  return GL_TEXTURE_2D_ARRAY;
}

/// A proxy only asks whether the driver takes such a texture.
GLenum proxy_of(GLenum target) {
  if (target == GL_TEXTURE_RECTANGLE) return GL_PROXY_TEXTURE_RECTANGLE;
  return target == GL_TEXTURE_2D ? GL_PROXY_TEXTURE_2D : GL_PROXY_TEXTURE_2D_ARRAY;
}

void set_sampling(GLenum target, const TextureSpec& spec) {
  const GLint filter = spec.filter == Filter::linear ? GL_LINEAR : GL_NEAREST;
  glTexParameteri(target, GL_TEXTURE_MIN_FILTER, filter);
  glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
  if (spec.rectangle) return;  // It has one level, and clamps.
  constexpr std::array<GLint, 3> wraps{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
    glTexParameteri(target, axis, wraps.at(static_cast<std::size_t>(spec.wrap)));
  glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, 0);
}

std::uint64_t next_serial() {
  static std::atomic<std::uint64_t> count;
  return ++count;
}

/// Clears and blits obey these, and a pass may have left them set.
void open_all_texels() {
  glDisable(GL_SCISSOR_TEST);
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

}  // namespace

Storage::Storage(const TextureSpec& spec, Role role, bool is_depth, const Layout& layout)
    : DeviceArray(
          {.name = spec.name, .type = spec.type, .shape = spec.shape, .packing = spec.packing, .role = role}),
      layout_(layout),
      sampled_(is_depth ? Sampled::depths : sampled_as(spec)),
      precision_(spec.precision),
      target_(target_of(spec)),
      serial_(next_serial()) {
  if (sampled_ != Sampled::floats && (spec.filter != Filter::nearest || precision_ != Precision::full))
    throw std::logic_error(
        fmt::format("'{}' must hold floats to be filtered or to have less precision", spec.name));
  const Format format = format_of(sampled_, precision_, layout_.channels());
  glBindTexture(target(), name());
  set_sampling(target(), spec);
  const GLenum proxy = proxy_of(target());
  GLint granted_width = 0;
  define_image(proxy, format, layout_);
  glGetTexLevelParameteriv(proxy, 0, GL_TEXTURE_WIDTH, &granted_width);
  if (granted_width == 0) {
    check_errors(fmt::format("asking for '{}'", spec.name));
    throw Unsupported(fmt::format("'{}' needs a texture of {}, more than this OpenGL device allows in one",
                                  spec.name, bytes_text(static_cast<double>(layout_.bytes()))));
  }
  define_image(target(), format, layout_);
  if (spec.captures && layout_.planes() == 1) {
    capture_buffer_ = Object::buffer();
    glBindBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, capture_buffer_->name());
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, layout_.bytes(), nullptr, GL_STREAM_COPY);
  }
  check_errors(fmt::format("allocating {} bytes for '{}'", device_bytes(), spec.name));
}

GLenum Storage::internal_format() const {
  return format_of(sampled_, precision_, layout_.channels()).internal;
}

Index Storage::device_bytes() const {
  constexpr std::array<Index, 3> bytes_per_value{4, 2, 1};
  return layout_.bytes() / 4 *
         (bytes_per_value.at(static_cast<std::size_t>(precision_)) + (capture_buffer_ ? 4 : 0));
}

void Storage::copy_rounded(void* to, const void* from, Index count) const {
  if (precision_ == Precision::full) {
    std::memcpy(to, from, 4 * count);
    return;
  }
  std::ranges::transform(std::span(static_cast<const float*>(from), count), static_cast<float*>(to),
                         [&](float value) { return rounded(value, precision_); });
}

std::uint32_t Storage::rounded_word(std::uint32_t word) const {
  if (precision_ == Precision::full) return word;
  return std::bit_cast<std::uint32_t>(rounded(std::bit_cast<float>(word), precision_));
}

void Storage::attach(GLenum binding, int output, int plane) const {
  const GLenum attachment = sampled_ == Sampled::depths ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0 + output;
  if (layout_.planes() == 1) {
    glFramebufferTexture2D(binding, attachment, target(), name(), 0);
  } else {
    glFramebufferTextureLayer(binding, attachment, name(), 0, plane);
  }
}

Object Storage::framebuffer_of(GLenum binding, int plane) const {
  Object framebuffer = Object::framebuffer();
  glBindFramebuffer(binding, framebuffer.name());
  attach(binding, 0, plane);
  return framebuffer;
}

void Storage::upload(const AnyArray& values) {
  require_fit(values);
  const std::byte* const words = values.bytes().data();
  const Format format = format_of(sampled_, precision_, layout_.channels());
  glBindTexture(target(), name());
  const auto fill_row = [&](int plane, int row, std::uint32_t* staged) {
    Index filled = 0;
    layout_.for_each_run(plane, row, [&](Index array_word, Index row_word, Index count) {
      copy_rounded(staged + row_word, words + 4 * array_word, count);
      filled = row_word + count;
    });
    std::fill(staged + filled, staged + layout_.row_words(), rounded_word(poison_word));
  };
  send_in_bands(layout_, fill_row, [&](const Band& band, void* pixels) {
    if (layout_.planes() == 1) {
      glTexSubImage2D(target(), 0, 0, band.first_row, layout_.width(), band.rows, format.channels,
                      format.word, pixels);
    } else {
      glTexSubImage3D(target(), 0, 0, band.first_row, band.plane, layout_.width(), band.rows, 1,
                      format.channels, format.word, pixels);
    }
  });
}

void Storage::bind_capture_buffer(Index first_word) const {
  if (!capture_buffer_) throw std::logic_error(fmt::format("'{}' was not allocated to capture", info().name));
  glBindBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, capture_buffer_->name(), 4 * first_word,
                    layout_.bytes() - 4 * first_word);
}

void Storage::take_captured(Index first_word, Index count) const {
  if (count == 0) return;
  const Format format = format_of(sampled_, precision_, layout_.channels());
  const Index first_row = first_word / layout_.row_words();
  const Index rows = ceil_div(first_word + count, layout_.row_words()) - first_row;
  glBindTexture(target(), name());
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, capture_buffer_->name());
  // NOLINTNEXTLINE(performance-no-int-to-ptr): with a buffer bound, OpenGL takes an offset as the pointer
  const auto* const offset = reinterpret_cast<const void*>(4 * first_row * layout_.row_words());
  glTexSubImage2D(target(), 0, 0, static_cast<GLint>(first_row), layout_.width(), static_cast<GLsizei>(rows),
                  format.channels, format.word, offset);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

AnyArray Storage::download() const {
  // Behind seconds of queued draws, NVIDIA's glReadPixels returns with no pixels and no error.
  glFinish();
  const BlankArray values(info().type, info().shape);
  const Format format = format_of(sampled_, precision_, layout_.channels());
  const auto read_band = [&](const Band& band, void* pixels) {
    const Object framebuffer = framebuffer_of(GL_READ_FRAMEBUFFER, band.plane);
    glReadPixels(0, band.first_row, layout_.width(), band.rows, format.channels, format.word, pixels);
  };
  receive_in_bands(layout_, read_band, [&](int plane, int row, const std::uint32_t* staged) {
    layout_.for_each_run(plane, row, [&](Index array_word, Index row_word, Index count) {
      copy_rounded(values.bytes() + 4 * array_word, staged + row_word, count);
    });
  });
  // Before a job steers by these values.
  check_errors(fmt::format("reading '{}', or a pass before that,", info().name));
  return values.filled();
}

void Storage::fill(std::uint32_t word) {
  set_words(word);
  if (on_fill_) on_fill_();
}

void Storage::set_words(std::uint32_t word) {
  word = rounded_word(word);
  const std::array<GLuint, 4> words{word, word, word, word};
  const auto floats = std::bit_cast<std::array<GLfloat, 4>>(words);
  open_all_texels();
  for (int plane = 0; plane < layout_.planes(); ++plane) {
    const Object framebuffer = framebuffer_of(GL_DRAW_FRAMEBUFFER, plane);
    switch (sampled_) {
      case Sampled::depths: glClearBufferfv(GL_DEPTH, 0, floats.data()); break;
      case Sampled::floats: glClearBufferfv(GL_COLOR, 0, floats.data()); break;
      case Sampled::unsigned_words: glClearBufferuiv(GL_COLOR, 0, words.data()); break;
      case Sampled::signed_words:
        glClearBufferiv(GL_COLOR, 0, std::bit_cast<std::array<GLint, 4>>(words).data());
        break;
    }
  }
}

void Storage::poison() {
  // Depths lie in [0, 1]. One this small, but not 0, spoils both a test for less and one for greater.
  set_words(sampled_ == Sampled::depths ? std::bit_cast<std::uint32_t>(0x1p-8F) : poison_word);
}

void Storage::swap_contents(Storage& other) {
  std::swap(texture_, other.texture_);
  std::swap(serial_, other.serial_);
}

void Storage::copy_from(const DeviceArray& source) {
  const auto& from = dynamic_cast<const Storage&>(source);
  if (from.sampled_ != sampled_ || from.precision_ != precision_ || from.info().packing != info().packing ||
      from.layout_.width() != layout_.width() || from.layout_.height() != layout_.height()) {
    throw std::logic_error(
        fmt::format("'{}' and '{}' differ in size or format", from.info().name, info().name));
  }
  open_all_texels();
  for (int plane = 0; plane < layout_.planes(); ++plane) {
    const Object read = from.framebuffer_of(GL_READ_FRAMEBUFFER, plane);
    const Object drawn = framebuffer_of(GL_DRAW_FRAMEBUFFER, plane);
    glBlitFramebuffer(0, 0, layout_.width(), layout_.height(), 0, 0, layout_.width(), layout_.height(),
                      sampled_ == Sampled::depths ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT, GL_NEAREST);
  }
}

}  // namespace gpuduel::gl
