#include "duel/description.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include <gpuduel/error.hpp>

#include "core/words.hpp"
#include "duel/request.hpp"

namespace gpuduel::app::duel {
namespace {

constexpr std::array all_formats{Format{1, gl::Precision::full}, Format{2, gl::Precision::full},
                                 Format{4, gl::Precision::full}, Format{1, gl::Precision::half},
                                 Format{2, gl::Precision::half}, Format{4, gl::Precision::half},
                                 Format{4, gl::Precision::byte}};

template <class Choice, std::size_t count, class Target>
bool choose(const std::string& word, const std::array<Choice, count>& choices, Target& target) {
  const auto found = std::ranges::find_if(choices, [&](Choice choice) { return name_of(choice) == word; });
  if (found != choices.end()) target = *found;
  return found != choices.end();
}

std::pair<std::string, std::string> name_and_rest(const std::string& text, std::string_view form) {
  const std::size_t mark = text.find('=');
  if (mark == 0 || mark == std::string::npos) throw InputError(fmt::format("write it as {}", form));
  return {text.substr(0, mark), text.substr(mark + 1)};
}

FieldDescription& field_called(const std::string& name, Description& description) {
  const auto found = std::ranges::find(description.fields, name, &FieldDescription::name);
  return found != description.fields.end() ? *found
                                           : description.fields.emplace_back(FieldDescription{.name = name});
}

void apply_field(const std::string& text, Description& description) {
  auto [name, file] = name_and_rest(text, "NAME=FILE[:FORMAT,FILTER,WRAP]");
  FieldDescription& field = field_called(name, description);
  std::error_code absent;
  if (const std::size_t colon = file.rfind(':');
      colon != std::string::npos && !std::filesystem::exists(file, absent)) {
    for (const std::string& word : split(file.substr(colon + 1), ',')) field.set_sampling(word);
    file.erase(colon);
  }
  if (file.empty()) return;
  field.file = file;
  field.size.reset();
  field.fill.clear();
}

void apply_value(const std::string& text, Description& description) {
  const auto [name, numbers] = name_and_rest(text, "NAME=V[,V...]");
  std::vector<double> values{numbers == "true" ? 1.0 : 0.0};
  if (numbers != "true" && numbers != "false") from_text(numbers, values);
  for (PassDescription& pass : description.passes) pass.shader.values[name] = values;
}

/// The first field that has a size of its own takes this one, and the others keep their proportion to it.
void apply_size(const std::string& text, Description& description) {
  const Size wanted = size_from(text);
  description.size = wanted;
  std::optional<Size> first;
  for (FieldDescription& field : description.fields) {
    if (!field.size || !field.file.empty()) continue;
    if (!first) first = field.size;
    field.size =
        size_from(fmt::format("{}x{}", ceil_div(Index{field.size->width} * wanted.width, first->width),
                              ceil_div(Index{field.size->height} * wanted.height, first->height)));
  }
}

PassDescription& only_pass(Description& description) {
  if (description.passes.size() > 1)
    throw InputError("there are several passes, so say this in the TOML file");
  return description.passes.front();
}

void apply_feedback(const std::string& name, Description& description) {
  field_called(name, description);
  only_pass(description).targets = {name};
}

void apply_kernel(const std::string& kernel, Description& description) {
  only_pass(description).kernel = kernel;
}

void apply_option(std::string_view option, const std::string& text,
                  void (*apply)(const std::string&, Description&), Description& description) {
  try {
    if (!text.empty()) apply(text, description);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} {}: {}", option, text, error.what()));
  }
}

}  // namespace

std::string name_of(Format format) {
  constexpr std::array bits{"32f", "16f", "8"};
  return std::string("rgba", format.channels) + bits.at(static_cast<std::size_t>(format.precision));
}

std::string name_of(gl::Filter filter) { return filter == gl::Filter::linear ? "linear" : "nearest"; }

std::string name_of(gl::Wrap wrap) {
  if (wrap == gl::Wrap::clamp) return "clamp";
  return wrap == gl::Wrap::repeat ? "repeat" : "mirror";
}

std::string name_of(Size size) { return fmt::format("{}x{}", size.width, size.height); }

Size size_from(const std::string& text) {
  constexpr Index longest_side = 32768;
  const std::vector<Index> sides = parse_size(text);
  if (sides.size() > 2 || std::ranges::min(sides) < 1 || std::ranges::max(sides) > longest_side)
    throw InputError(fmt::format("a size is WxH, with sides from 1 to {}", longest_side));
  return {static_cast<int>(sides.front()), static_cast<int>(sides.back())};
}

void FieldDescription::set_sampling(const std::string& word) {
  if (choose(word, all_formats, format) ||
      choose(word, std::array{gl::Filter::nearest, gl::Filter::linear}, filter) ||
      choose(word, std::array{gl::Wrap::clamp, gl::Wrap::repeat, gl::Wrap::mirror}, wrap)) {
    return;
  }
  throw InputError(
      fmt::format("'{}' is no format (r32f, rg32f, rgba32f, r16f, rg16f, rgba16f, rgba8), filter (nearest, "
                  "linear) or wrap (clamp, repeat, mirror)",
                  word));
}

Description describe(const Request& request) {
  if (request.file.ends_with(".cu")) throw InputError("the shader comes first, and then the kernel");
  Description description =
      is_toml(request.file)
          ? read_toml(request.file)
          : Description{.file = request.file, .passes = {{.shader = {.fragment = request.file}}}};
  apply_option("the kernel", request.kernel, apply_kernel, description);
  for (const std::string& text : request.fields) apply_option("--field", text, apply_field, description);
  for (const std::string& text : request.values) apply_option("--set", text, apply_value, description);
  apply_option("--feedback", request.feedback, apply_feedback, description);
  apply_option("--size", request.size, apply_size, description);
  description.steps = request.steps.value_or(description.steps);
  for (FieldDescription& field : description.fields)
    field.tolerance = request.tolerance.or_else(field.tolerance);
  description.tolerance = request.tolerance.or_else(description.tolerance);
  for (PassDescription& pass : description.passes) {
    if (!request.dialect.empty()) pass.shader.dialect = request.dialect;
  }
  return description;
}

}  // namespace gpuduel::app::duel
