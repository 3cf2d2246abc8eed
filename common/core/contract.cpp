#include <gpuduel/contract.hpp>

#include <algorithm>
#include <atomic>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/reference.hpp>

#include "core/capacity.hpp"
#include "geometry/point_sets.hpp"
#include "sparse/matrix.hpp"

namespace gpuduel {
namespace {

void require_finite(const std::string& name, const AnyArray& array) {
  with_element_type(array.type(), [&]<class T>(T) {
    const Array<T> values = array.as<T>();
    const auto is_bad = [](T value) { return !std::isfinite(value); };
    std::atomic<bool> has_bad = false;
    parallel_for(values.size(), 4, [&](Index begin, Index end) {
      if (std::any_of(values.begin() + begin, values.begin() + end, is_bad)) has_bad = true;
    });
    if (!has_bad) return;
    const T* const bad = std::ranges::find_if(values, is_bad);
    throw RowError(name, (bad - values.begin()) / array.columns(), to_text(*bad) + " is not a finite number");
  });
}

void require_form(const Algorithm& algorithm, const InputField& field, const std::any& input) {
  const AnyArray array = field.get(input);
  // Rows of nothing still cost a loop's turn each, and a pair of brackets in the output.
  if (array.size() == 0 && std::ranges::max(array.shape()) > 65536) {
    throw InputError(
        fmt::format("{} is empty, yet its shape is ({})", field.name, fmt::join(array.shape(), ", ")));
  }
  if (!field.option_help.empty() && array.size() == 0) return;
  if (!field.type && size_of(array.type()) != 4) {
    throw InputError(fmt::format("{} must be f32, i32 or u32, not {}", field.name, name_of(array.type())));
  }
  if ((field.form == Form::grid || field.form == Form::table) && array.rank() != 2) {
    throw InputError(fmt::format("{} must have rows and columns, but its shape is ({})", field.name,
                                 fmt::join(array.shape(), ", ")));
  }
  if (field.form == Form::channels && (array.rank() != 3 || array.columns() < 1 || array.columns() > 4)) {
    throw InputError(fmt::format("{} must have rows, columns and 1 to 4 channels, but its shape is ({})",
                                 field.name, fmt::join(array.shape(), ", ")));
  }
  if (const Index wanted = columns_wanted(algorithm, field, input);
      wanted != 0 && array.columns() != wanted) {
    const bool may_be_3d = array.columns() == 3 && dimensions_option_for(algorithm, field) != nullptr;
    throw InputError(fmt::format("{} must have {} columns, not {}{}", field.name, wanted, array.columns(),
                                 may_be_3d ? "; for points in 3D, set dimensions to 3" : ""));
  }
  if (field.finite && has_values(array)) require_finite(field.name, array);
}

Recipe recipe_of(const Algorithm& algorithm, const Case& wanted) {
  if (wanted.type != ElementType::f32 && !algorithm.takes_types())
    throw InputError(algorithm.name + " has no --type");
  Recipe recipe{.size = parse_size(wanted.size),
                .pattern = wanted.pattern.empty() ? algorithm.patterns.front() : wanted.pattern,
                .type = wanted.type,
                .seed = wanted.seed};
  if (std::ranges::find(algorithm.patterns, recipe.pattern) == algorithm.patterns.end()) {
    throw InputError(fmt::format("{} has no pattern '{}'; it has {}", algorithm.name, recipe.pattern,
                                 fmt::join(algorithm.patterns, ", ")));
  }
  return recipe;
}

/// One seed serves the generator and an algorithm that draws numbers of its own.
Settings options_of(const Algorithm& algorithm, const Case& wanted) {
  Settings settings = wanted.options;
  if (std::ranges::find(algorithm.options, "seed", &Option::name) != algorithm.options.end())
    settings.try_emplace("seed", std::to_string(wanted.seed));
  return settings;
}

void fill_shapes(const Algorithm& algorithm, std::any& input, Recipe recipe) {
  for (const InputField& field : algorithm.inputs) {
    const AnyArray blank = field.get(input);
    recipe.type = blank.type();
    field.set(input, generate_values(recipe, blank.shape()));
    recipe = recipe.next();
  }
}

}  // namespace

std::vector<Shape> one_list(const Recipe& recipe) { return {Shape{recipe.length()}}; }
std::vector<Shape> one_grid(const Recipe& recipe) { return {recipe.grid()}; }

std::any Algorithm::input_with(const Settings& settings) const {
  std::any input = default_input;
  for (const auto& [key, text] : settings) {
    const auto found = std::ranges::find(options, key, &Option::name);
    if (found == options.end()) throw InputError(fmt::format("{} has no option --{}", name, key));
    try {
      found->set(input, text);
    } catch (const InputError& error) {
      throw InputError(fmt::format("--{}: {}", key, error.what()));
    }
  }
  return input;
}

Settings Algorithm::settings_of(const std::any& input) const {
  Settings settings;
  for (const Option& option : options) {
    if (std::string text = option.get(input); !text.empty()) settings[option.name] = std::move(text);
  }
  return settings;
}

std::any Algorithm::make_shapes(const Case& wanted) const {
  if (!shapes) return {};
  const Recipe recipe = recipe_of(*this, wanted);
  std::any input = input_with(options_of(*this, wanted));
  const std::vector<Shape> each = shapes(recipe);
  for (std::size_t i = 0; i < each.size(); ++i)
    inputs.at(i).set(input, AnyArray::shape_only(inputs.at(i).type.value_or(recipe.type), each[i]));
  require_valid(input);
  return input;
}

std::any Algorithm::make_input(const Case& wanted) const {
  const FloatMode same_everywhere(Subnormals::keep);
  const Recipe recipe = recipe_of(*this, wanted);
  std::any input = shapes ? make_shapes(wanted) : input_with(options_of(*this, wanted));
  if (validate_options) validate_options(input);
  if (shapes) require_capacity(*this, input);
  if (generate) {
    generate(input, recipe);
  } else {
    fill_shapes(*this, input, recipe);
  }
  require_valid(input);
  return input;
}

void Algorithm::require_valid(const std::any& input) const {
  const FloatMode same_everywhere(Subnormals::keep);
  for (const InputField& field : inputs) {
    if (!field.get_matrix) require_form(*this, field, input);
  }
  if (validate_options) validate_options(input);
  if (validate) validate(input);
}

std::any Algorithm::run_reference(const std::any& input) const {
  if (!reference)
    throw InputError(fmt::format("{} is judged by its variant {}, which this registry lacks", name, truth));
  const FloatMode like_the_gpus(Subnormals::flush);
  require_capacity(*this, input, {.kind = DeviceKind::cpu});
  return reference(input);
}

std::any Algorithm::without_values(std::any input) const {
  for (const InputField& field : inputs) {
    if (field.get_matrix) {
      field.set_matrix(input, sparse::form_of(field.get_matrix(input)));
    } else {
      const AnyArray array = field.get(input);
      field.set(input, AnyArray::shape_only(array.type(), array.shape()));
    }
  }
  return input;
}

}  // namespace gpuduel
