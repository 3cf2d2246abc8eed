#include <algorithm>

#include "formats/images/images.hpp"

namespace gpuduel::formats {

AnyArray as_fractions(Shape shape, const std::vector<std::int32_t>& samples, Index greatest) {
  std::vector<float> fractions(samples.size());
  std::ranges::transform(samples, fractions.begin(), [&](std::int32_t sample) {
    return static_cast<float>(sample) / static_cast<float>(greatest);
  });
  return {std::move(shape), std::move(fractions)};
}

}  // namespace gpuduel::formats
