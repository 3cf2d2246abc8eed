// What each parameter of a user's kernel is given, which follows from its name and its type.
#pragma once

#include <cstdint>
#include <vector>

#include "duel/duel.hpp"
#include "duel/kit/entry.hpp"

namespace gpuduel::app::duel {

/// The bytes of a value, in words so that they can be uploaded.
using Words = std::vector<std::uint32_t>;

struct Argument {
  enum class Source {
    constant,
    /// A pointer to a copy of `words` on the device.
    list,
    step,
    stream,
    texture,
    /// A pointer to the field's present values.
    field,
    /// A pointer to its next values.
    target,
  };

  Source source = Source::constant;
  int field = 0;
  /// Of a pointer's texels, if they have more channels than the field's. Otherwise 0.
  int wider_channels = 0;
  duel_kit::Number number = duel_kit::Number::other;
  Words words;
};

/// Throws InputError, with the parameter's line, for one that nothing feeds or whose type does not fit.
std::vector<Argument> arguments_for(const Duel& duel, const Pass& pass, const duel_kit::Entry& entry);

Words words_of(const std::vector<double>& values, duel_kit::Number number);

}  // namespace gpuduel::app::duel
