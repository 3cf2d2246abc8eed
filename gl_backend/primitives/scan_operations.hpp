// The host's side of "scan/operation.glsl".
#pragma once

#include <gpuduel/algorithms/scan.hpp>

#include "primitives/values.hpp"

namespace gpuduel::gl {

/// A shader with these defines also takes the uniform `largest`.
inline Defines scan_defines(ElementType type, Scan::Op op) {
  const bool sums = op == Scan::Op::sum;
  // Signed and unsigned sums have the same bits, and so can share a program.
  return {{"SUMS", sums ? 1 : 0}, type_define(sums && type == ElementType::i32 ? ElementType::u32 : type)};
}

}  // namespace gpuduel::gl
