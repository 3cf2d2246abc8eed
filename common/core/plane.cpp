#include <gpuduel/plane.hpp>

#include <fmt/format.h>

#include <gpuduel/error.hpp>
#include <gpuduel/generate.hpp>
#include <gpuduel/option.hpp>

namespace gpuduel {

void from_text(std::string_view text, GridSize& grid) {
  const Shape shape = Recipe{.size = parse_size(text)}.grid();
  element_count(shape);  // Refuses a grid that is too large before any points are read or made.
  grid = {.width = shape.back(), .height = shape.front()};
}

std::string to_text(const GridSize& grid) { return fmt::format("{}x{}", grid.width, grid.height); }

void from_text(std::string_view text, Bounds& bounds) {
  std::vector<double> numbers;
  from_text(text, numbers);
  if (numbers.size() != 4) throw InputError(fmt::format("'{}' is not four numbers X0,Y0,X1,Y1", text));
  bounds = {.x0 = numbers[0], .y0 = numbers[1], .x1 = numbers[2], .y1 = numbers[3]};
}

std::string to_text(const Bounds& bounds) {
  return fmt::format("{},{},{},{}", bounds.x0, bounds.y0, bounds.x1, bounds.y1);
}

}  // namespace gpuduel
