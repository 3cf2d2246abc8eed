#include "geometry/point_sets.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "core/words.hpp"

namespace gpuduel {

int parse_dimensions(std::string_view text) { return 2 + position_of(text, {"2", "3"}); }

const Option* dimensions_option_for(const Algorithm& algorithm, const InputField& field) {
  const auto found = std::ranges::find(algorithm.options, dimensions_name, &Option::name);
  const bool holds_points = field.form == Form::table && field.columns == 2;
  return holds_points && found != algorithm.options.end() ? &*found : nullptr;
}

Index columns_wanted(const Algorithm& algorithm, const InputField& field, const std::any& input) {
  const Option* const option = dimensions_option_for(algorithm, field);
  const std::string given = option != nullptr ? option->get(input) : "";
  if (given.empty()) return field.columns;
  if (given != "2" && given != "3") throw InputError("--dimensions must be 2 or 3, not " + given);
  return parse_dimensions(given);
}

Array<double> generate_point_set(const Recipe& recipe, Index count, std::optional<int> dimensions) {
  Array<double> points = generate_points(recipe, count, dimensions.value_or(2));
  if (dimensions != 3 || recipe.pattern != "cocircular") return points;

  // Each point of the unit circle moves to a latitude of its own, again with no sine or cosine.
  std::vector<double> on_sphere;
  on_sphere.reserve(points.size());
  for (Index row = 0; row < count; ++row) {
    const double t = 2 * random_fraction(recipe.seed, row) - 1;
    const double across = (1 - t * t) / (1 + t * t);
    on_sphere.insert(on_sphere.end(),
                     {across * points(row, 0), across * points(row, 1), 2 * t / (1 + t * t)});
  }
  return {points.shape(), std::move(on_sphere)};
}

}  // namespace gpuduel
