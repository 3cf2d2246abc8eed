#include <png.h>

#include <csetjmp>
#include <cstring>
#include <new>

#include <fmt/format.h>

#include "formats/gzip.hpp"
#include "formats/images/images.hpp"

namespace gpuduel::formats {
namespace {

/// Owns libpng's reading state. The simplified interface is no use here, since it applies gamma.
class Decoder {
 public:
  Decoder(std::string_view bytes, const Source& source)
      : unread_(bytes),
        source_(source),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, ignore_warning)),
        info_(png_create_info_struct(png_)) {
    if (info_ == nullptr) throw std::bad_alloc();
    png_set_read_fn(png_, this, on_read);
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  }
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

  png_structp png() const { return png_; }
  png_infop info() const { return info_; }

  /// libpng leaves `calls` by a long jump on an error, so they must own nothing that has a destructor.
  template <class Calls>
  void guarded(Calls calls) {
    // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp): libpng reports errors in no other way.
    if (setjmp(png_jmpbuf(png_)) != 0) source_.fail("the PNG is damaged: " + problem_);
    calls();
  }

 private:
  static void on_error(png_structp png, png_const_charp message) {
    static_cast<Decoder*>(png_get_error_ptr(png))->problem_ = message;
    png_longjmp(png, 1);
  }

  static void ignore_warning(png_structp, png_const_charp) {}

  static void on_read(png_structp png, png_bytep target, std::size_t count) {
    std::string_view& unread = static_cast<Decoder*>(png_get_io_ptr(png))->unread_;
    if (count > unread.size()) png_error(png, "it is cut short");
    std::memcpy(target, unread.data(), count);
    unread.remove_prefix(count);
  }

  std::string_view unread_;
  const Source& source_;
  std::string problem_;
  png_structp png_;
  png_infop info_;
};

/// Samples of 8 or 16 bits: grey or RGB, then perhaps alpha.
struct Samples {
  Shape shape;
  int channels = 0;
  bool wide = false;
  std::vector<png_byte> bytes;

  int at(Index pixel, int channel) const {
    const Index index = pixel * channels + channel;
    return wide ? bytes[2 * index] << 8 | bytes[2 * index + 1] : bytes[index];
  }
};

Samples read_samples(std::string_view bytes, const Source& source) {
  Decoder decoder(bytes, source);
  png_struct* const png = decoder.png();
  png_info* const info = decoder.info();
  decoder.guarded([&] { png_read_info(png, info); });

  const Index height = png_get_image_height(png, info);
  const Index width = png_get_image_width(png, info);
  const Index count = source.claimed_count({height, width});
  const Index stored_bytes = count * png_get_channels(png, info) * png_get_bit_depth(png, info) / 8;
  if (stored_bytes > best_deflate_ratio * std::ssize(bytes)) {
    source.fail(fmt::format("its header claims the size {}x{}, which {} bytes cannot hold", height, width,
                            bytes.size()));
  }

  int passes = 1;
  decoder.guarded([&] {
    if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE) png_set_palette_to_rgb(png);
    if (source.options().form == Form::channels) png_set_expand(png);  // To 8 bits, and tRNS to alpha.
    png_set_packing(png);
    passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
  });
  const std::size_t row_bytes = png_get_rowbytes(png, info);
  Samples samples{.shape = {height, width},
                  .channels = png_get_channels(png, info),
                  .wide = png_get_bit_depth(png, info) == 16,
                  .bytes = std::vector<png_byte>(height * row_bytes)};
  decoder.guarded([&] {
    for (Index row = 0; row < passes * height; ++row) {
      png_read_row(png, &samples.bytes[row % height * row_bytes], nullptr);
    }
    png_read_end(png, nullptr);
  });
  return samples;
}

/// Grey with transparency becomes RGBA, so that the second channel is always green.
AnyArray channels_of(const Samples& samples) {
  const int channels = samples.channels == 2 ? 4 : samples.channels;
  const Shape shape{samples.shape[0], samples.shape[1], channels};
  std::vector<std::int32_t> values(element_count(shape));
  for (Index index = 0; index < std::ssize(values); ++index) {
    const int channel = static_cast<int>(index % channels);
    values[index] = samples.at(index / channels, samples.channels == 2 ? channel / 3 : channel);
  }
  return as_fractions(shape, values, samples.wide ? 65535 : 255);
}

/// The weights of ITU-R BT.601, rounded to the nearest integer.
int luma(int red, int green, int blue) { return (299 * red + 587 * green + 114 * blue + 500) / 1000; }

}  // namespace

AnyArray decode_png(std::string_view bytes, const Source& source) {
  const Samples samples = read_samples(bytes, source);
  if (source.options().form == Form::channels) return channels_of(samples);
  const bool has_alpha = samples.channels % 2 == 0;
  const int opaque = samples.wide ? 65535 : 255;
  bool coloured = false;
  bool transparent = false;
  std::vector<std::int32_t> grid(element_count(samples.shape));
  for (Index pixel = 0; pixel < std::ssize(grid); ++pixel) {
    grid[pixel] = samples.at(pixel, 0);
    transparent |= has_alpha && samples.at(pixel, samples.channels - 1) != opaque;
    if (samples.channels < 3) continue;
    const int green = samples.at(pixel, 1);
    const int blue = samples.at(pixel, 2);
    coloured |= grid[pixel] != green || green != blue;
    grid[pixel] = luma(grid[pixel], green, blue);
  }
  if (coloured) source.note(luma_remark);
  if (transparent) source.note("the image's transparency is ignored");
  return {samples.shape, std::move(grid)};
}

}  // namespace gpuduel::formats
