#include "runtime/bands.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include <gpuduel/error.hpp>
#include <gpuduel/reference.hpp>

#include "runtime/object.hpp"

namespace gpuduel::gl {
namespace {

constexpr Index most_band_words = Index{1} << 23;
constexpr Index words_worth_a_buffer = Index{1} << 20;

/// The memory that each band of one texture passes through.
class BandMemory {
 public:
  /// `binding` is GL_PIXEL_UNPACK_BUFFER to send, and GL_PIXEL_PACK_BUFFER to receive.
  BandMemory(const Layout& layout, GLenum binding)
      : layout_(layout),
        binding_(binding),
        rows_(static_cast<int>(std::clamp<Index>(most_band_words / layout.row_words(), 1, layout.height()))) {
    const Index words = rows_ * layout.row_words();
    if (words < words_worth_a_buffer) {
      plain_.resize(words);
      return;
    }
    buffer_ = Object::buffer();
    glBindBuffer(binding, buffer_->name());  // Deleting it unbinds it.
    glBufferData(binding, 4 * words, nullptr, is_sending() ? GL_STREAM_DRAW : GL_STREAM_READ);
  }

  std::vector<Band> bands() const {
    std::vector<Band> all;
    for (int plane = 0; plane < layout_.planes(); ++plane) {
      for (int row = 0; row < layout_.height(); row += rows_)
        all.push_back({.plane = plane, .first_row = row, .rows = std::min(rows_, layout_.height() - row)});
    }
    return all;
  }

  /// With a buffer bound, OpenGL takes an offset into it.
  void* pixels() { return buffer_ ? nullptr : plain_.data(); }

  void for_each_row(const Band& band, const std::function<void(int, int, std::uint32_t*)>& visit) {
    std::uint32_t* const words = buffer_ ? mapped(band) : plain_.data();
    parallel_for(band.rows, layout_.row_words(), [&](Index begin, Index end) {
      for (Index row = begin; row < end; ++row)
        visit(band.plane, band.first_row + static_cast<int>(row), words + row * layout_.row_words());
    });
    if (buffer_ && glUnmapBuffer(binding_) == GL_FALSE) throw DeviceError("OpenGL lost a mapped buffer");
  }

 private:
  bool is_sending() const { return binding_ == GL_PIXEL_UNPACK_BUFFER; }

  std::uint32_t* mapped(const Band& band) const {
    const GLbitfield access =
        is_sending() ? GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT : GL_MAP_READ_BIT;
    void* const words = glMapBufferRange(binding_, 0, 4 * layout_.row_words() * band.rows, access);
    check_errors("mapping a buffer, or a pass before that,");
    if (words == nullptr) throw DeviceError("OpenGL could not map a buffer");
    return static_cast<std::uint32_t*>(words);
  }

  Layout layout_;
  GLenum binding_;
  int rows_;
  std::vector<std::uint32_t> plain_;
  std::optional<Object> buffer_;
};

}  // namespace

void send_in_bands(const Layout& layout, const std::function<void(int, int, std::uint32_t*)>& fill_row,
                   const BandCall& write_band) {
  BandMemory memory(layout, GL_PIXEL_UNPACK_BUFFER);
  for (const Band& band : memory.bands()) {
    memory.for_each_row(band, fill_row);
    write_band(band, memory.pixels());
  }
}

void receive_in_bands(const Layout& layout, const BandCall& read_band,
                      const std::function<void(int, int, const std::uint32_t*)>& take_row) {
  BandMemory memory(layout, GL_PIXEL_PACK_BUFFER);
  for (const Band& band : memory.bands()) {
    read_band(band, memory.pixels());
    memory.for_each_row(band, take_row);
  }
}

}  // namespace gpuduel::gl
