#include <array>
#include <csetjmp>
#include <cstdio>
#include <vector>

// clang-format off: libjpeg's headers need <cstdio> first, and each other in this order.
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include <fmt/format.h>

#include "formats/images/images.hpp"

namespace gpuduel::formats {
namespace {

/// Owns libjpeg's reading state.
class JpegDecoder {
 public:
  explicit JpegDecoder(const Source& source) : source_(source) {
    state_.err = jpeg_std_error(&errors_);
    state_.client_data = this;
    errors_.error_exit = on_error;
    errors_.emit_message = on_message;
    guarded([&] { jpeg_create_decompress(&state_); });
  }
  JpegDecoder(const JpegDecoder&) = delete;
  JpegDecoder& operator=(const JpegDecoder&) = delete;
  ~JpegDecoder() { jpeg_destroy_decompress(&state_); }

  jpeg_decompress_struct& state() { return state_; }

  /// libjpeg leaves `calls` by a long jump on an error, so they must own nothing that has a destructor.
  template <class Calls>
  void guarded(Calls calls) {
    // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp): libjpeg reports errors in no other way.
    if (setjmp(way_out_) != 0) source_.fail(fmt::format("the JPEG cannot be read: {}", problem_.data()));
    calls();
  }

 private:
  static void on_error(j_common_ptr state) {
    auto* const decoder = static_cast<JpegDecoder*>(state->client_data);
    state->err->format_message(state, decoder->problem_.data());
    std::longjmp(decoder->way_out_, 1);  // NOLINT(modernize-avoid-setjmp-longjmp)
  }

  /// After a warning libjpeg makes up the pixels that it lacks, except for the two that cameras often cause.
  static void on_message(j_common_ptr state, int level) {
    const int code = state->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR) on_error(state);
  }

  const Source& source_;
  jpeg_error_mgr errors_{};
  jpeg_decompress_struct state_{};
  std::jmp_buf way_out_{};
  std::array<char, JMSG_LENGTH_MAX> problem_{};
};

}  // namespace

AnyArray decode_jpeg(std::string_view bytes, const Source& source) {
  JpegDecoder decoder(source);
  jpeg_decompress_struct& jpeg = decoder.state();
  decoder.guarded([&] {
    jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_read_header(&jpeg, TRUE);
  });
  if (jpeg.num_components == 4) source.fail("is a CMYK JPEG; save it in RGB or grey");

  const Shape shape{jpeg.image_height, jpeg.image_width};
  const Index count = source.claimed_count(shape);
  constexpr Index most_pixels_per_byte = 512;  // Huffman coding spends at least a bit on each 8x8 block.
  if (count > most_pixels_per_byte * std::ssize(bytes)) {
    source.fail(fmt::format("its header claims the size {}x{}, which {} bytes cannot hold", shape[0],
                            shape[1], bytes.size()));
  }
  const bool keeps_channels = source.options().form == Form::channels;
  const Index channels = keeps_channels && jpeg.num_components > 1 ? 3 : 1;
  // Beside the grid, a progressive image is held whole as coefficients.
  const std::size_t bytes_per_pixel =
      channels * sizeof(std::int32_t) + (jpeg.progressive_mode ? jpeg.num_components * sizeof(JCOEF) : 0);
  source.require_memory(static_cast<double>(count * bytes_per_pixel), "unpacking it");

  jpeg.out_color_space = channels == 3 ? JCS_RGB : JCS_GRAYSCALE;
  decoder.guarded([&] { jpeg_start_decompress(&jpeg); });
  std::vector<std::int32_t> grid;
  grid.reserve(count * channels);
  std::vector<JSAMPLE> row(jpeg.output_width * channels);
  while (jpeg.output_scanline < jpeg.output_height) {
    JSAMPROW target = row.data();
    decoder.guarded([&] { jpeg_read_scanlines(&jpeg, &target, 1); });
    grid.insert(grid.end(), row.begin(), row.end());
  }
  decoder.guarded([&] { jpeg_finish_decompress(&jpeg); });
  if (keeps_channels) return as_fractions({shape[0], shape[1], channels}, grid, MAXJSAMPLE);
  if (jpeg.num_components > 1) source.note(luma_remark);
  return {shape, std::move(grid)};
}

}  // namespace gpuduel::formats
