#include <gpuduel/array.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/error.hpp>

#include "core/same_digits.hpp"

namespace gpuduel {

Index element_count(const Shape& shape) {
  if (std::ranges::any_of(shape, [](Index extent) { return extent < 0; })) {
    throw InputError(fmt::format("the size {} is negative", fmt::join(shape, "x")));
  }
  if (std::ranges::find(shape, 0) != shape.end()) return 0;
  double count = 1;  // Exact up to 2^53, and cannot wrap beyond it.
  for (const Index extent : shape) count *= static_cast<double>(extent);
  if (count > max_elements) {
    const std::string values = count < 0x1p53 ? fmt::format("{:.0f}", count) : fmt::format("{:.3g}", count);
    throw InputError(fmt::format("an array of {} values is past the limit of {}", values, max_elements));
  }
  return static_cast<Index>(count);
}

std::string_view name_of(ElementType type) {
  constexpr std::array names{"f32", "f64", "i32", "u32", "i64", "u64"};
  return names.at(static_cast<std::size_t>(type));
}

Index size_of(ElementType type) {
  return with_element_type(type, [](auto zero) { return Index{sizeof zero}; });
}

double to_double(const Scalar& value) {
  return std::visit([](auto number) { return static_cast<double>(number); }, value);
}

std::string to_text(const Scalar& value) {
  if (std::isnan(to_double(value))) return "nan";
  // Releases of fmt differ on when a float takes an exponent, but agree on a double.
  if (const auto* narrow = std::get_if<float>(&value)) return fmt::format("{}", with_same_digits(*narrow));
  return std::visit([](auto number) { return fmt::format("{}", number); }, value);
}

AnyArray::AnyArray(ElementType type, Shape shape)
    : type_(type), shape_(std::move(shape)), size_(element_count(shape_)) {}

void AnyArray::adopt(std::shared_ptr<const void> data, Index count) {
  if (count != size_) {
    throw InputError(
        fmt::format("the shape ({}) needs {} values, not {}", fmt::join(shape_, ", "), size_, count));
  }
  data_ = std::move(data);
}

AnyArray AnyArray::from_scalar(const Scalar& value) {
  return std::visit([](auto number) { return AnyArray(Shape{}, std::vector{number}); }, value);
}

std::span<const std::byte> AnyArray::bytes() const {
  if (size_ > 0 && !data_)
    throw std::logic_error("this array has a shape but no values: prepare cannot see them");
  return {static_cast<const std::byte*>(data_.get()), static_cast<std::size_t>(size_ * size_of(type_))};
}

Scalar AnyArray::at(Index index) const {
  if (index < 0 || index >= size_)
    throw std::out_of_range(fmt::format("index {} of {} values", index, size_));
  return with_element_type(type_, [&](auto value) {
    std::memcpy(&value, bytes().data() + index * sizeof value, sizeof value);
    return Scalar(value);
  });
}

AnyArray AnyArray::reshaped(Shape shape) const {
  AnyArray result(type_, std::move(shape));
  result.adopt(data_, size_);
  return result;
}

AnyArray AnyArray::first(Index count) const {
  if (count < 0 || count > size_)
    throw std::out_of_range(fmt::format("the first {} of {} values", count, size_));
  AnyArray result(type_, Shape{count});
  result.data_ = data_;
  return result;
}

void AnyArray::require_type(ElementType type) const {
  if (type != type_)
    throw InputError(fmt::format("expected {} values, not {}", name_of(type), name_of(type_)));
}

}  // namespace gpuduel
