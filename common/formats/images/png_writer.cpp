#include "formats/images/png_writer.hpp"

#include <png.h>

#include <fmt/format.h>

#include <gpuduel/error.hpp>

#include "formats/output_file.hpp"

namespace gpuduel {

std::string encode_png(const Picture& picture) {
  std::vector<png_byte> samples;
  samples.reserve(std::size_t{3} * picture.width() * picture.height());
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x) {
      const Colour colour = picture.at(x, y);
      for (const png_byte sample : {colour.red, colour.green, colour.blue}) samples.push_back(sample);
    }
  }
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(picture.width()),
                  .height = static_cast<png_uint_32>(picture.height()),
                  .format = PNG_FORMAT_RGB};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, samples.data(), 0, nullptr) == 0) {
    throw InputError(fmt::format("the picture cannot be encoded: {}", std::string_view(image.message)));
  }
  bytes.resize(size);
  return bytes;
}

void write_png(const std::string& path, const Picture& picture) { write_file(path, encode_png(picture)); }

}  // namespace gpuduel
