// Arrays of H × W × C values, to and from files.
#include <gpuduel/files.hpp>
#include <gpuduel/picture.hpp>
#include <gpuduel/testing.hpp>

#include "formats/made_files.hpp"
#include "support/temporary_folder.hpp"

namespace gpuduel::testing {
namespace {

Array<float> with_channels(const std::string& path) {
  return read_array<float>(path, {.form = Form::channels});
}

TEST_CASE("colours go through a PNG and an .npy file as they are", "[formats][channels]") {
  const TemporaryFolder folder;
  const Array<float> colours({1, 2, 3}, {1, 0.2F, 0, 0.4F, 0.4F, 0.6F});
  for (const char* const name : {"a.png", "a.npy"}) {
    write_array(folder.path(name), colours);
    const Array<float> read = with_channels(folder.path(name));
    CHECK(read.shape() == colours.shape());
    CHECK(read.to_vector() == colours.to_vector());
  }
}

TEST_CASE("pictures keep their colours and their transparency", "[formats][channels]") {
  const TemporaryFolder folder;
  const Array<float> red = with_channels(folder.write("a.jpg", red_jpeg()));
  CHECK(red.shape() == Shape{1, 2, 3});
  CHECK((red[0] > 0.99F && red[1] < 0.01F && red[2] < 0.01F));
  constexpr int grey_and_alpha = 4;
  CHECK(with_channels(folder.write("a.png", png(1, 8, grey_and_alpha, "\x33\x66"))).to_vector() ==
        std::vector{0.2F, 0.2F, 0.2F, 0.4F});
}

TEST_CASE("a grid has one channel, and five are too many", "[formats][channels]") {
  const TemporaryFolder folder;
  CHECK(with_channels(folder.write("a.csv", "1,2,3\n4,5,6\n")).shape() == Shape{2, 3, 1});
  CHECK(with_channels(folder.write("a.pgm", "P2 2 1 4 1 4")).to_vector() == std::vector{0.25F, 1.0F});
  write_array(folder.path("a.npy"), Array<float>({1, 1, 5}, {1, 2, 3, 4, 5}));
  CHECK_THROWS_WITH(with_channels(folder.path("a.npy")), contains("1 to 4 channels"));
}

TEST_CASE("channels that are no colours are stretched, each by itself", "[formats][channels]") {
  const Picture picture = colour_map(Array<float>({1, 2, 2}, {-5, 0.002F, 5, 0.001F}));
  CHECK(picture.at(0, 0) == Colour{0, 255, 0});
  CHECK(picture.at(1, 0) == Colour{255, 0, 0});
}

}  // namespace
}  // namespace gpuduel::testing
