#include "duel/arguments.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/error.hpp>

namespace gpuduel::app::duel {
namespace {

using duel_kit::Number;
using duel_kit::ParameterType;
using Source = Argument::Source;

template <class T>
Words words_as(const std::vector<double>& values) {
  Words words((values.size() * sizeof(T) + 3) / 4);
  for (std::size_t i = 0; i < values.size(); ++i) {
    using Limits = std::numeric_limits<T>;
    if (Limits::is_integer &&
        !(values[i] == std::trunc(values[i]) && values[i] >= static_cast<double>(Limits::lowest()) &&
          values[i] < std::ldexp(1.0, Limits::digits))) {
      throw InputError(fmt::format("cannot hold {}", values[i]));
    }
    const auto value = static_cast<T>(values[i]);
    std::memcpy(reinterpret_cast<std::byte*>(words.data()) + i * sizeof(T), &value, sizeof(T));
  }
  return words;
}

std::string vector_name(int channels) { return channels == 1 ? "float" : fmt::format("float{}", channels); }

Argument numbers_argument(const std::vector<double>& values, ParameterType type) {
  if (type.number == Number::other || type.number == Number::stream)
    throw InputError("must be a number, a vector or matrix of numbers, or a pointer to some");
  if (type.is_pointer ? values.size() % type.count != 0 : std::ssize(values) != type.count)
    throw InputError(fmt::format("takes {} number{}, and is given {}", type.count, type.count == 1 ? "" : "s",
                                 values.size()));
  return {.source = type.is_pointer ? Source::list : Source::constant,
          .words = words_of(values, type.number)};
}

class ArgumentFinder {
 public:
  ArgumentFinder(const Duel& duel, const Pass& pass)
      : duel_(duel), pass_(pass), values_(pass.shader.request.values) {
    targets_["out"] = pass.targets.front();
    for (std::size_t i = 0; i < pass.targets.size(); ++i) targets_[fmt::format("out{}", i)] = pass.targets[i];
    add_size("", duel.size_of(pass));
    for (const auto& [name, field] : pass.inputs) add_size(name + "_", duel.fields[field].size);
  }

  /// Throws InputError with the end of a sentence about the parameter.
  Argument find(const std::string& name, ParameterType type) const {
    if (type.number == Number::stream) return {.source = Source::stream};
    if (targets_.contains(name)) return field_argument(targets_.at(name), type, Source::target);
    if (pass_.inputs.contains(name)) return field_argument(pass_.inputs.at(name), type, Source::field);
    if (values_.contains(name)) return numbers_argument(values_.at(name), type);
    if (name == "step") {
      if (type.is_pointer || type.count != 1 || type.number == Number::other)
        throw InputError("must be an int");
      return {.source = Source::step, .number = type.number};
    }
    std::vector<std::string> known;
    known.reserve(pass_.inputs.size());
    for (const auto& input : pass_.inputs) known.push_back(input.first);
    known.emplace_back(pass_.targets.size() == 1 ? "out" : "out0, out1...");
    known.emplace_back("width, height, step");
    for (const auto& value : pass_.shader.request.values) known.push_back(value.first);
    throw InputError(fmt::format("is fed by nothing; rename it, or add a --field or --set. There are {}",
                                 fmt::join(known, ", ")));
  }

 private:
  void add_size(const std::string& prefix, Size size) {
    values_.try_emplace(prefix + "width", 1, size.width);
    values_.try_emplace(prefix + "height", 1, size.height);
  }

  Argument field_argument(int place, ParameterType type, Source source) const {
    const Field& field = duel_.fields[place];
    if (type.is_pointer && type.number == Number::f32) {
      // A plain `float*` suits any field: it sees the channels one after another.
      if (type.count == 1 || type.count == field.format.channels) return {.source = source, .field = place};
      if (type.count > field.format.channels && type.count <= 4)
        return {.source = source, .field = place, .wider_channels = type.count};
    }
    const bool is_handle = !type.is_pointer && type.number == Number::u64 && type.count == 1;
    if (is_handle && source == Source::field) return {.source = Source::texture, .field = place};
    throw InputError(fmt::format(
        "must be a {}*{}, since the field {} is {}", vector_name(field.format.channels),
        source == Source::field ? " or a cudaTextureObject_t" : "", field.name, name_of(field.format)));
  }

  const Duel& duel_;
  const Pass& pass_;
  ShaderValues values_;
  std::map<std::string, int> targets_;
};

}  // namespace

Words words_of(const std::vector<double>& values, Number number) {
  switch (number) {
    case Number::boolean: return words_as<bool>(values);
    case Number::i32: return words_as<std::int32_t>(values);
    case Number::u32: return words_as<std::uint32_t>(values);
    case Number::i64: return words_as<std::int64_t>(values);
    case Number::u64: return words_as<std::uint64_t>(values);
    case Number::f32: return words_as<float>(values);
    default: return words_as<double>(values);
  }
}

std::vector<Argument> arguments_for(const Duel& duel, const Pass& pass, const duel_kit::Entry& entry) {
  const KernelSignature& kernel = *pass.kernel;
  if (std::ssize(kernel.parameters) != entry.parameter_count)
    throw InputError(fmt::format("{}: write out the parameters of {} with their names, not through a macro",
                                 kernel.file, kernel.name));
  const ArgumentFinder finder(duel, pass);
  std::vector<Argument> arguments;
  for (const KernelParameter& parameter : kernel.parameters) {
    try {
      arguments.push_back(finder.find(parameter.name, entry.parameters[arguments.size()]));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: the parameter {} {}", parameter.place, parameter.name, error.what()));
    }
  }
  return arguments;
}

}  // namespace gpuduel::app::duel
