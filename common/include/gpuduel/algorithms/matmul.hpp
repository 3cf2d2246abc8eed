#pragma once

#include <string_view>

#include <gpuduel/array.hpp>

namespace gpuduel {

struct Algorithm;

/// The product of an m x k and a k x n matrix. Each variant adds an entry's terms in an order of its own.
struct Matmul {
  static constexpr std::string_view name = "matmul";

  struct Input {
    Array<float> a;
    Array<float> b;
  };

  struct Output {
    Array<float> product;
  };

  static Algorithm contract();
};

}  // namespace gpuduel
