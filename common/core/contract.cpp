#include <gpuduel/contract.hpp>

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/reference.hpp>

namespace gpuduel {
namespace {

void require_finite(const std::string& name, const AnyArray& array) {
  with_element_type(array.type(), [&]<class T>(T) {
    const Array<T> values = array.as<T>();
    const T* const bad = std::ranges::find_if(values, [](T value) { return !std::isfinite(value); });
    if (bad == values.end()) return;
    throw RowError(name, (bad - values.begin()) / array.columns(), to_text(*bad) + " is not a finite number");
  });
}

void require_form(const InputField& field, const AnyArray& array) {
  if (!field.option_help.empty() && array.size() == 0) return;
  if (!field.type && size_of(array.type()) != 4) {
    throw InputError(fmt::format("{} must be f32, i32 or u32, not {}", field.name, name_of(array.type())));
  }
  if ((field.form == Form::grid || field.form == Form::table) && array.rank() != 2) {
    throw InputError(fmt::format("{} must have rows and columns, but its shape is ({})", field.name,
                                 fmt::join(array.shape(), ", ")));
  }
  if (field.columns != 0 && array.columns() != field.columns) {
    throw InputError(
        fmt::format("{} must have {} columns, not {}", field.name, field.columns, array.columns()));
  }
  if (field.finite) require_finite(field.name, array);
}

}  // namespace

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

std::any Algorithm::make_input(const Case& wanted) const {
  if (wanted.type != ElementType::f32 && !takes_types()) throw InputError(name + " has no --type");
  const Recipe recipe{.size = parse_size(wanted.size),
                      .pattern = wanted.pattern.empty() ? patterns.front() : wanted.pattern,
                      .type = wanted.type,
                      .seed = wanted.seed};
  if (std::ranges::find(patterns, recipe.pattern) == patterns.end()) {
    throw InputError(
        fmt::format("{} has no pattern '{}'; it has {}", name, recipe.pattern, fmt::join(patterns, ", ")));
  }
  Settings settings = wanted.options;
  // One seed serves the generator and an algorithm that draws numbers of its own.
  if (std::ranges::find(options, "seed", &Option::name) != options.end())
    settings.try_emplace("seed", std::to_string(wanted.seed));
  std::any input = input_with(settings);
  const FloatMode same_everywhere(Subnormals::keep);
  generate(input, recipe);
  require_valid(input);
  return input;
}

void Algorithm::require_valid(const std::any& input) const {
  for (const InputField& field : inputs) require_form(field, field.get(input));
  if (validate) validate(input);
}

std::any Algorithm::run_reference(const std::any& input) const {
  const FloatMode like_the_gpus(Subnormals::flush);
  return reference(input);
}

std::any Algorithm::without_values(std::any input) const {
  for (const InputField& field : inputs) {
    const AnyArray array = field.get(input);
    field.set(input, AnyArray::shape_only(array.type(), array.shape()));
  }
  return input;
}

}  // namespace gpuduel
