#include "geometry/two_sets.hpp"

#include <algorithm>
#include <cmath>

#include <gpuduel/error.hpp>
#include <gpuduel/reference.hpp>

#include "core/host_memory.hpp"
#include "geometry/frame.hpp"
#include "geometry/point_sets.hpp"

namespace gpuduel {

std::array<Array<double>, 2> generate_two_sets(const Recipe& recipe, std::optional<int> dimensions) {
  if (recipe.size.empty() || recipe.size.size() > 2) throw InputError("the size of two sets is N or NxM");
  const Index columns = dimensions.value_or(2);
  const Index values =
      element_count({recipe.size.front(), columns}) + element_count({recipe.size.back(), columns});
  require_host_memory(8 * static_cast<double>(values),
                      "a pair of sets of " + to_text(values / columns) + " points in all");
  return {generate_point_set(recipe, recipe.size.front(), dimensions),
          generate_point_set(recipe.next(), recipe.size.back(), dimensions)};
}

std::string size_of_two_sets(const Array<double>& points, const Array<double>& others) {
  return std::to_string(points.rows()) + "x" + std::to_string(others.rows());
}

TwoSets::TwoSets(const Hausdorff::Input& input) {
  const FloatMode same_for_every_caller(Subnormals::flush);
  const Box3 both = box_of_both(input);
  const Placement placement(both, both);
  sets = {placement.floats_of({input.points}), placement.floats_of({input.others})};
  box = placement.place(both);
  unscale = static_cast<float>(1 / placement.scale);
}

Hausdorff::Output hausdorff_output(float forward_squared, float backward_squared, float unscale) {
  const FloatMode same_for_every_caller(Subnormals::flush);
  const float forward = std::sqrt(forward_squared) * unscale;
  const float backward = std::sqrt(backward_squared) * unscale;
  return {.value = std::max(forward, backward), .forward = forward, .backward = backward};
}

}  // namespace gpuduel
