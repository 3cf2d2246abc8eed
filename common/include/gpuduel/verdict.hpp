#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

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
  /// If not empty, why the rule cannot tell whether this output is right. It is then neither ok nor wrong.
  std::string unchecked;
  /// If not empty, what passing does not show, such as that zeros would have passed too.
  std::string caveat;

  bool ok() const { return !mismatch && unchecked.empty(); }

  /// The rule that holds, with its caveat; or why nothing is known; or the first wrong value.
  std::string describe() const;
};

enum class Origin {
  computed,  ///< Any NaN matches any NaN, and -0 matches +0.
  moved,     ///< Every bit counts.
};

Verdict compare_identical(const std::string& output, const AnyArray& expected, const AnyArray& got,
                          Origin origin = Origin::computed);

/// Each value must lie within its bound of the expected one; an expected NaN or infinity must be met as it
/// is. An infinite bound says that the rule does not apply to that value; if all are, the verdict is
/// `unchecked`.
Verdict compare_within(const std::string& output, const Array<double>& expected,
                       std::span<const double> bounds, const AnyArray& got);

}  // namespace gpuduel
