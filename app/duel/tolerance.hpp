#pragma once

#include <optional>

#include <gpuduel/array.hpp>

namespace gpuduel::app::duel {

/// How near two values must be. docs/duel.md has the rule, and the defaults for what is unset.
struct Tolerance {
  std::optional<double> atol;
  std::optional<double> rtol;
  std::optional<Index> ulps;

  Tolerance or_else(const Tolerance& other) const {
    return {atol ? atol : other.atol, rtol ? rtol : other.rtol, ulps ? ulps : other.ulps};
  }
};

}  // namespace gpuduel::app::duel
