#pragma once

#include <string>
#include <string_view>

#include "formats/source.hpp"

namespace gpuduel::formats {

/// The array in the type that the caller asked for, or else in its default 32-bit type.
AnyArray convert(const AnyArray& array, const Source& source);

/// Whether `narrow` equals `wide` or is written with the same digits, as 0.1 is.
bool reads_the_same(float narrow, double wide);

std::string rounding_remark(std::string_view original, const Scalar& rounded);
std::string misfit_problem(std::string_view original, ElementType type);

}  // namespace gpuduel::formats
