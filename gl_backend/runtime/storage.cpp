#include "runtime/storage.hpp"

#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <span>
#include <vector>

#include <fmt/format.h>

#include <gpuduel/error.hpp>

#include "core/host_memory.hpp"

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

Index Storage::device_bytes() const {
  constexpr std::array<Index, 3> bytes_per_value{4, 2, 1};
  return layout_.bytes() / 4 *
         (bytes_per_value.at(static_cast<std::size_t>(precision_)) + (capture_buffer_ ? 4 : 0));
}

void Storage::round_to_precision(std::uint32_t* words, Index count) const {
  if (precision_ == Precision::full) return;
  for (std::uint32_t& word : std::span(words, count))
    word = std::bit_cast<std::uint32_t>(rounded(std::bit_cast<float>(word), precision_));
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

void Storage::for_each_band(const std::function<void(int, int, int, std::uint32_t*)>& transfer) const {
  constexpr Index staging_words = Index{1} << 21;
  const auto band =
      static_cast<int>(std::clamp<Index>(staging_words / layout_.row_words(), 1, layout_.height()));
  std::vector<std::uint32_t> staging(band * layout_.row_words());
  for (int plane = 0; plane < layout_.planes(); ++plane) {
    for (int row = 0; row < layout_.height(); row += band) {
      transfer(plane, row, std::min(band, layout_.height() - row), staging.data());
    }
  }
}

void Storage::upload(const AnyArray& values) {
  require_fit(values);
  const std::byte* const words = values.bytes().data();
  const Format format = format_of(sampled_, precision_, layout_.channels());
  glBindTexture(target(), name());
  for_each_band([&](int plane, int first_row, int rows, std::uint32_t* staging) {
    std::fill_n(staging, rows * layout_.row_words(), poison_word);
    for (int row = 0; row < rows; ++row) {
      layout_.for_each_run(plane, first_row + row, [&](Index array_word, Index row_word, Index count) {
        std::memcpy(staging + row * layout_.row_words() + row_word, words + 4 * array_word, 4 * count);
      });
    }
    round_to_precision(staging, rows * layout_.row_words());
    if (layout_.planes() == 1) {
      glTexSubImage2D(target(), 0, 0, first_row, layout_.width(), rows, format.channels, format.word,
                      staging);
    } else {
      glTexSubImage3D(target(), 0, 0, first_row, plane, layout_.width(), rows, 1, format.channels,
                      format.word, staging);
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

void Storage::download_words(std::byte* words) const {
  // Behind seconds of queued draws, NVIDIA's glReadPixels returns with no pixels and no error.
  glFinish();
  const Format format = format_of(sampled_, precision_, layout_.channels());
  for_each_band([&](int plane, int first_row, int rows, std::uint32_t* staging) {
    const Object framebuffer = framebuffer_of(GL_READ_FRAMEBUFFER, plane);
    glReadPixels(0, first_row, layout_.width(), rows, format.channels, format.word, staging);
    round_to_precision(staging, rows * layout_.row_words());
    for (int row = 0; row < rows; ++row) {
      layout_.for_each_run(plane, first_row + row, [&](Index array_word, Index row_word, Index count) {
        std::memcpy(words + 4 * array_word, staging + row * layout_.row_words() + row_word, 4 * count);
      });
    }
  });
  // Before a job steers by these values.
  check_errors(fmt::format("reading '{}', or a pass before that,", info().name));
}

AnyArray Storage::download() const {
  return with_element_type(info().type, [&]<class T>(T) {
    std::vector<T> values(element_count(info().shape));
    download_words(reinterpret_cast<std::byte*>(values.data()));
    return AnyArray(info().shape, std::move(values));
  });
}

void Storage::fill(std::uint32_t word) {
  set_words(word);
  if (on_fill_) on_fill_();
}

void Storage::set_words(std::uint32_t word) {
  round_to_precision(&word, 1);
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
