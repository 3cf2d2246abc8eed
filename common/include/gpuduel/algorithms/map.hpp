#pragma once

#include <string_view>

#include <gpuduel/array.hpp>

namespace gpuduel {

struct Algorithm;

/// One operation on each pair of values from two lists of the same length.
struct Map {
  static constexpr std::string_view name = "map";

  enum class Op {
    add,
    multiply,
    saxpy,  ///< scale a + b, with the product rounded first.
  };

  struct Input {
    Array<float> a;
    Array<float> b;
    Op op = Op::add;
    float scale = 2;
  };

  struct Output {
    Array<float> values;
  };

  static Algorithm contract();
};

}  // namespace gpuduel
