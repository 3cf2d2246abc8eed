#pragma once

#include <string>
#include <string_view>

#include <gpuduel/array.hpp>

namespace gpuduel {

struct Algorithm;

/// The values that pass a test, in their order and with all their bits.
struct Compact {
  static constexpr std::string_view name = "compact";

  enum class Relation { lt, le, gt, ge, eq, ne };

  /// `value RELATION threshold`, as in NumPy: -0 equals +0, and NaN passes only `ne`. Floats meet the
  /// threshold rounded to a float, and integers meet it exactly.
  struct Test {
    Relation relation = Relation::gt;
    double threshold = 0;
  };

  struct Input {
    /// f32, i32 or u32.
    AnyArray values;
    Test keep;
    /// The rest follow the kept values, also in their order.
    bool split = false;
  };

  struct Output {
    AnyArray values;
    /// How many passed.
    Index count = 0;
  };

  static Algorithm contract();
};

/// Such as "gt:0". Bad text throws InputError.
void from_text(std::string_view text, Compact::Test& test);
std::string to_text(const Compact::Test& test);

}  // namespace gpuduel
