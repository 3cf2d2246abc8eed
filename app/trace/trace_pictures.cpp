#include "trace/trace_pictures.hpp"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <map>

#include <fmt/format.h>

#include <gpuduel/picture.hpp>

#include "formats/output_file.hpp"
#include "formats/text/ascii.hpp"

namespace gpuduel::app {
namespace {

/// A short list is a row. A long one is folded into a square, and so is a grid too thin to look at.
Index width_in_cells(const Snapshot& array) {
  constexpr Index longest_row = 64;
  constexpr Index longest_side = 16384;
  const Index size = array.values.size();
  const auto square = static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(std::sqrt(size))));
  const Index width = array.width(std::min(size, std::max(square, longest_row)));
  return std::max(width, size / width) > longest_side ? square : width;
}

/// What was never written is white, and takes no part in the range of colours.
Picture picture_of(const Snapshot& array) {
  constexpr Index least_side = 256;
  const Index channels = array.channels();
  const Index width = channels > 1 ? array.width(0) : width_in_cells(array);
  const Index height = ceil_div(array.values.size(), width * channels);
  std::vector<double> cells(width * height * channels, std::numeric_limits<double>::quiet_NaN());
  for (Index index = 0; index < array.values.size(); ++index) {
    if (const Scalar value = array.values.at(index); !is_unwritten(value)) cells[index] = to_double(value);
  }
  const Picture small = colour_map(AnyArray({height, width, channels}, std::move(cells)));

  const auto zoom = static_cast<int>(ceil_div(least_side, std::max(width, height)));
  Picture picture(small.width() * zoom, small.height() * zoom);
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x) picture.set(x, y, small.at(x / zoom, y / zoom));
  }
  return picture;
}

std::string fit_for_a_file_name(std::string name) {
  for (char& c : name) {
    const bool is_letter = formats::to_lower(c) >= 'a' && formats::to_lower(c) <= 'z';
    if (!is_letter && !formats::is_digit(c)) c = '_';
  }
  return name;
}

bool is_absent(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::symlink_status(path, ignored).type() == std::filesystem::file_type::not_found;
}

}  // namespace

TracePictures::NewFolders::~NewFolders() {
  for (const std::filesystem::path& folder : folders) rmdir(folder.c_str());  // Fails unless it is empty.
}

TracePictures::TracePictures(std::filesystem::path folder) : folder_(std::move(folder)) {
  std::error_code error;
  for (auto path = folder_; !path.empty() && is_absent(path); path = path.parent_path())
    made_.folders.push_back(path);
  std::filesystem::create_directories(folder_, error);
  const bool is_empty = !error && std::filesystem::is_empty(folder_, error);
  if (error)
    throw InputError(fmt::format("-o: {} cannot be a folder: {}", folder_.string(), error.message()));
  if (!is_empty)
    throw InputError(fmt::format("-o: {} holds files; name a new or empty folder", folder_.string()));
  require_writable(folder_ / "0000-values.png");
}

void TracePictures::save(const TracedPass& pass) const {
  std::map<std::string, int> uses;
  for (const Snapshot& array : pass.arrays) {
    if (array.values.size() == 0 || !array.has_changed()) continue;
    std::string name = fit_for_a_file_name(array.name);
    if (const int use = ++uses[name]; use > 1) name += fmt::format("-{}", use);
    write_png(folder_ / fmt::format("{:04}-{}.png", pass.number, name), picture_of(array));
  }
}

}  // namespace gpuduel::app
