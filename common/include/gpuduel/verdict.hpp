#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <gpuduel/array.hpp>

namespace gpuduel {

/// What "equal" means; docs/equality.md has the definitions.
enum class Rule { identical, within_bound, consistent };

std::string_view name_of(Rule rule);

/// The first wrong value of an output.
struct Mismatch {
  std::string output;
  /// Such as {row, column}; empty for a single number or a wrong shape.
  std::vector<Index> position;
  std::string expected;
  std::string got;
  Index wrong_count = 1;
  Index total_count = 1;
};

struct Verdict {
  Rule rule = Rule::identical;
  std::optional<Mismatch> mismatch;
  /// Values to which no bound applies, because their terms overflow a float in some orders.
  Index unbounded_count = 0;

  bool ok() const { return !mismatch; }

  /// The rule that holds, or where the output differs, what was expected and what it holds.
  std::string describe() const;
};

enum class Origin {
  computed,  ///< Any NaN matches any NaN, and -0 matches +0.
  moved,     ///< Every bit counts.
};

Verdict compare_identical(const std::string& output, const AnyArray& expected, const AnyArray& got,
                          Origin origin = Origin::computed);

/// Each value must lie within its bound of the expected one; an expected NaN or infinity must be met as it
/// is. An infinite bound says that the rule does not apply to that value.
Verdict compare_within(const std::string& output, const Array<double>& expected,
                       std::span<const double> bounds, const AnyArray& got);

}  // namespace gpuduel
