#include "formats/arrays/conversion.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "core/same_digits.hpp"

namespace gpuduel::formats {
namespace {

/// Whether the value is within To's range and, for an integer type, whole.
template <class To, class From>
bool fits(From value) {
  if constexpr (std::floating_point<To>) {
    return std::isfinite(static_cast<To>(value)) || !std::isfinite(value);
  } else if constexpr (std::integral<From>) {
    return std::in_range<To>(value);
  } else {
    using Limits = std::numeric_limits<To>;
    return value == std::trunc(value) && value >= static_cast<From>(Limits::min()) &&
           value < std::ldexp(From{1}, Limits::digits);
  }
}

template <class To, class From>
bool loses_digits(From value, To converted) {
  if constexpr (std::same_as<From, double> && std::same_as<To, float>) {
    return !reads_the_same(converted, value);
  } else if constexpr (std::integral<From> && std::floating_point<To>) {
    return !fits<From>(converted) || static_cast<From>(converted) != value;
  } else {
    return false;
  }
}

std::string located(const AnyArray& array, Index index) {
  return fmt::format("{} at index {}", to_text(array.at(index)), index);
}

template <class To, class From>
AnyArray convert_values(const Array<From>& array, const Source& source) {
  std::vector<To> values(array.size());
  Index first_rounded = -1;
  for (Index i = 0; i < array.size(); ++i) {
    if (!fits<To>(array[i])) source.fail(misfit_problem(located(array, i), element_type_of<To>));
    values[i] = static_cast<To>(array[i]);
    if (first_rounded < 0 && loses_digits(array[i], values[i])) first_rounded = i;
  }
  if (first_rounded >= 0) {
    source.note(rounding_remark(located(array, first_rounded), values[first_rounded]));
  } else if (std::integral<From> && std::floating_point<To> && !source.options().type) {
    source.note("its integers do not fit 32 bits, so they are read as f32");
  }
  return {array.shape(), std::move(values)};
}

template <class T>
ElementType default_type(const Array<T>& array) {
  if constexpr (sizeof(T) == 4) {
    return array.type();
  } else if constexpr (std::integral<T>) {
    if (std::ranges::all_of(array, fits<std::int32_t, T>)) return ElementType::i32;
    if (std::ranges::all_of(array, fits<std::uint32_t, T>)) return ElementType::u32;
  }
  return ElementType::f32;
}

}  // namespace

AnyArray convert(const AnyArray& array, const Source& source) {
  return with_element_type(array.type(), [&]<class From>(From) {
    const Array<From> typed(array);
    const ElementType type = source.options().type ? *source.options().type : default_type(typed);
    if (type == array.type()) return array;
    return with_element_type(type, [&]<class To>(To) { return convert_values<To>(typed, source); });
  });
}

bool reads_the_same(float narrow, double wide) {
  return narrow == wide || std::isnan(wide) || with_same_digits(narrow) == wide;
}

std::string rounding_remark(std::string_view original, const Scalar& rounded) {
  return fmt::format("{} loses digits: {} becomes {}", name_of(static_cast<ElementType>(rounded.index())),
                     original, to_text(rounded));
}

std::string misfit_problem(std::string_view original, ElementType type) {
  return with_element_type(type, [&]<class T>(T) {
    using Limits = std::numeric_limits<T>;
    return fmt::format("{} does not fit {}, which holds {}numbers from {} to {}", original, name_of(type),
                       std::integral<T> ? "whole " : "", Limits::lowest(), Limits::max());
  });
}

}  // namespace gpuduel::formats
