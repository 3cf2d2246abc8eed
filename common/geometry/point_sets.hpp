// How an algorithm takes points in 2D or 3D. Its Input has an optional `dimensions`, and it declares each
// table of points with two columns. The core then demands `dimensions` columns, and the file loader sets the
// option for a mesh or for three --columns. Three columns alone mean nothing, since they may be id, x and y.
#pragma once

#include <any>
#include <optional>
#include <string_view>

#include <gpuduel/contract.hpp>

namespace gpuduel {

inline constexpr const char* dimensions_name = "dimensions";

/// Throws InputError unless the text is 2 or 3.
int parse_dimensions(std::string_view text);

template <class Input>
Option dimensions_option(std::optional<int> Input::* member) {
  Option made = option(dimensions_name, member, "Of the points; else 2, or 3 for a mesh or three --columns");
  made.choices = {"2", "3"};
  made.set = [member](std::any& input, std::string_view text) {
    std::any_cast<Input&>(input).*member = parse_dimensions(text);
  };
  return made;
}

/// The algorithm's --dimensions, if it applies to this input. Otherwise null.
const Option* dimensions_option_for(const Algorithm& algorithm, const InputField& field);

/// How many columns the input must have under the options that are set. 0 means any.
Index columns_wanted(const Algorithm& algorithm, const InputField& field, const std::any& input);

/// generate_points, except that `cocircular` points in 3D lie on a sphere.
Array<double> generate_point_set(const Recipe& recipe, Index count, std::optional<int> dimensions);

}  // namespace gpuduel
