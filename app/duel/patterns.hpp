// What the pattern of a difference suggests about its cause.
#pragma once

#include <optional>
#include <string>

#include "duel/agreement.hpp"

namespace gpuduel::app::duel {

struct Suggestion {
  /// One word for scripts, such as "border"; docs/duel.md lists them.
  std::string pattern;
  std::string text;
};

/// What the two sides are called, such as "the shader" and "the kernel".
struct SideNames {
  std::string truth;
  std::string other;
};

// Each gives nothing unless the difference has its pattern.

/// Texels that were never written, or are not finite.
std::optional<Suggestion> missing_values(const FieldPair& pair, const SideNames& names);
std::optional<Suggestion> only_on_the_border(const FieldPair& pair);
/// One side's values are the other's, but shifted, flipped, in other channels or scaled.
std::optional<Suggestion> rearranged(const FieldPair& pair, const SideNames& names);
/// A few whole rows or columns, or a few texels.
std::optional<Suggestion> scattered(const FieldPair& pair);

/// How many texels differ, in which channels and where.
std::string extent_of(const FieldPair& pair);

/// "r", "g", "b" or "a".
std::string channel_name(Index channel);

}  // namespace gpuduel::app::duel
