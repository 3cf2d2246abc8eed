#include "compare/output_pictures.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <limits>

#include <gpuduel/check.hpp>

#include "formats/images/picture_size.hpp"
#include "formats/images/png_writer.hpp"
#include "formats/images/resize.hpp"

namespace gpuduel {
namespace {

/// Small, because result files carry the pictures.
constexpr int longest_side = 320;

/// The side of the square of pixels that becomes one.
int shrinkage_of(const Picture& picture) {
  return (std::max(picture.width(), picture.height()) - 1) / longest_side + 1;
}

/// Makes a pixel from each square of `picture`, given its corners.
template <class Blend>
Picture by_squares(const Picture& picture, const Blend& blend) {
  const int side = shrinkage_of(picture);
  Picture small((picture.width() - 1) / side + 1, (picture.height() - 1) / side + 1);
  for (int y = 0; y < small.height(); ++y) {
    for (int x = 0; x < small.width(); ++x) {
      small.set(x, y,
                blend(x * side, y * side, std::min((x + 1) * side, picture.width()),
                      std::min((y + 1) * side, picture.height())));
    }
  }
  return small;
}

Picture shrunk(const Picture& picture) {
  const int side = shrinkage_of(picture);
  return resized(picture, (picture.width() - 1) / side + 1, (picture.height() - 1) / side + 1);
}

/// `gap` is from 0 to 1. The least gap is already bright enough to see.
std::uint8_t level_of(double gap) {
  return static_cast<std::uint8_t>(gap > 0 ? 64 + 191 * std::min(gap, 1.0) : 0);
}

Colour brighter_of(Colour a, Colour b) {
  return {std::max(a.red, b.red), std::max(a.green, b.green), std::max(a.blue, b.blue)};
}

Colour grey(std::uint8_t level) { return {level, level, level}; }

/// Shrinks `picture`'s size, keeping the brightest of what `colour_at` gives.
Picture gaps_of(const Picture& picture, const std::function<Colour(int, int)>& colour_at) {
  return by_squares(picture, [&](int left, int top, int right, int bottom) {
    Colour worst;
    for (int y = top; y < bottom; ++y) {
      for (int x = left; x < right; ++x) worst = brighter_of(worst, colour_at(x, y));
    }
    return worst;
  });
}

double gap_between(const AnyArray& first, const AnyArray& second, Index index) {
  const double a = to_double(first.at(index));
  const double b = to_double(second.at(index));
  if (a == b || (std::isnan(a) && std::isnan(b))) return 0;
  return std::isnan(a - b) ? std::numeric_limits<double>::infinity() : std::abs(a - b);
}

double gap_between(Colour a, Colour b) {
  return std::max({std::abs(a.red - b.red), std::abs(a.green - b.green), std::abs(a.blue - b.blue)}) / 255.0;
}

/// The largest is of the finite gaps, so that one NaN does not hide the scale of the rest.
void count_gaps(const AnyArray& first, const AnyArray& second, OutputPictures& pictures) {
  for (Index index = 0; index < first.size(); ++index) {
    const double gap = gap_between(first, second, index);
    if (gap > 0) ++pictures.differing_values;
    if (std::isfinite(gap)) pictures.largest_difference = std::max(pictures.largest_difference, gap);
  }
}

/// The rows of `first`, and then those of `second`.
AnyArray stacked(const AnyArray& first, const AnyArray& second) {
  Shape shape = first.shape();
  shape.front() *= 2;
  return with_element_type(first.type(), [&]<class T>(T) {
    std::vector<T> values = first.as<T>().to_vector();
    std::ranges::copy(second.as<T>(), std::back_inserter(values));
    return AnyArray(shape, std::move(values));
  });
}

OutputPictures picture_channels(const AnyArray& gl, const AnyArray& cuda, bool y_upwards) {
  PicturedPair pair = picture_pair(gl, cuda);
  if (y_upwards) {
    for (Picture* picture : {&pair.first, &pair.second, &pair.difference}) picture->flip_vertically();
  }
  OutputPictures pictures{.gl = encode_png(shrunk(pair.first)),
                          .cuda = encode_png(shrunk(pair.second)),
                          .difference = encode_png(gaps_of(
                              pair.difference, [&](int x, int y) { return pair.difference.at(x, y); }))};
  count_gaps(gl, cuda, pictures);
  return pictures;
}

}  // namespace

PicturedPair picture_pair(const AnyArray& first, const AnyArray& second, std::span<const double> bounds) {
  const Picture both = colour_map(stacked(first, second));
  const Picture blank(both.width(), both.height() / 2);
  PicturedPair pair{blank, blank, blank};
  OutputPictures counts;
  count_gaps(first, second, counts);
  const Index channels = first.columns();
  for (int y = 0; y < blank.height(); ++y) {
    for (int x = 0; x < blank.width(); ++x) {
      std::array<std::uint8_t, 4> levels{};
      for (Index channel = 0; channel < channels; ++channel) {
        const Index index = (Index{y} * blank.width() + x) * channels + channel;
        const double gap = gap_between(first, second, index);
        if (gap > (bounds.empty() ? 0 : bounds[index]))
          levels.at(channel) = level_of(gap / counts.largest_difference);
      }
      pair.first.set(x, y, both.at(x, y));
      pair.second.set(x, y, both.at(x, y + blank.height()));
      pair.difference.set(
          x, y,
          channels == 1 ? grey(levels[0]) : brighter_of({levels[0], levels[1], levels[2]}, grey(levels[3])));
    }
  }
  return pair;
}

std::optional<OutputPictures> picture_outputs(const Algorithm& algorithm, const std::any& input,
                                              const std::any& gl_output, const std::any& cuda_output) {
  const OutputField& field = algorithm.outputs.front();
  const std::optional<AnyArray> gl_array = field.get(gl_output);
  const std::optional<AnyArray> cuda_array = field.get(cuda_output);
  if (!gl_array || !cuda_array || gl_array->shape() != cuda_array->shape() || gl_array->size() == 0)
    return {};
  if (!algorithm.picture && formats::has_channels(*gl_array) && gl_array->type() == cuda_array->type())
    return picture_channels(*gl_array, *cuda_array, field.y_upwards);
  if (!algorithm.picture && gl_array->rank() != 2) return {};

  const auto draw = [&](const std::any& output, const AnyArray& array) {
    if (algorithm.picture) return algorithm.picture(input, output);
    Picture picture = colour_map(array);
    if (field.y_upwards) picture.flip_vertically();
    return picture;
  };
  const Picture gl = draw(gl_output, *gl_array);
  OutputPictures pictures{.gl = encode_png(shrunk(gl))};
  if (compare_outputs(algorithm, gl_output, cuda_output).ok()) {
    pictures.cuda = pictures.gl;
    pictures.difference = encode_png(by_squares(gl, [](int, int, int, int) { return Colour{}; }));
    return pictures;
  }

  const Picture cuda = draw(cuda_output, *cuda_array);
  if (cuda.width() != gl.width() || cuda.height() != gl.height()) return {};
  pictures.cuda = encode_png(shrunk(cuda));
  count_gaps(*gl_array, *cuda_array, pictures);
  pictures.difference = encode_png(gaps_of(gl, [&](int x, int y) {
    if (algorithm.picture) return grey(level_of(gap_between(gl.at(x, y), cuda.at(x, y))));
    const Index row = field.y_upwards ? gl.height() - 1 - y : y;
    const double gap = gap_between(*gl_array, *cuda_array, row * gl.width() + x);
    return grey(level_of(gap > 0 ? gap / pictures.largest_difference : 0));
  }));
  return pictures;
}

}  // namespace gpuduel
