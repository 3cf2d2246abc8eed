#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace gpuduel {

using Index = std::int64_t;

/// Extents, slowest first: {rows, columns} for a grid, {} for a single number.
using Shape = std::vector<Index>;

/// No array is larger, so an index always fits 32 unsigned bits on a device.
inline constexpr Index max_elements = (Index{1} << 32) - 1;

/// Throws InputError for a negative extent or more than max_elements.
Index element_count(const Shape& shape);

constexpr Index ceil_div(Index value, Index divisor) { return (value + divisor - 1) / divisor; }
constexpr Index round_up(Index value, Index multiple) { return ceil_div(value, multiple) * multiple; }

enum class ElementType { f32, f64, i32, u32, i64, u64 };

/// One number of any element type. The alternatives are in ElementType's order.
using Scalar = std::variant<float, double, std::int32_t, std::uint32_t, std::int64_t, std::uint64_t>;

template <class T>
concept Element =
    std::same_as<T, float> || std::same_as<T, double> || std::same_as<T, std::int32_t> ||
    std::same_as<T, std::uint32_t> || std::same_as<T, std::int64_t> || std::same_as<T, std::uint64_t>;

template <Element T>
inline constexpr auto element_type_of = static_cast<ElementType>(Scalar(T{}).index());

std::string_view name_of(ElementType type);
Index size_of(ElementType type);
double to_double(const Scalar& value);

/// The shortest text that reads back to the same bits; "nan", "inf" or "-inf" when not finite.
std::string to_text(const Scalar& value);

/// Calls `function` with a zero of the given 32-bit type, to pick a template at run time.
template <class Function>
decltype(auto) with_32_bit_type(ElementType type, Function&& function) {
  if (type == ElementType::f32) return function(float{});
  if (type == ElementType::i32) return function(std::int32_t{});
  if (type == ElementType::u32) return function(std::uint32_t{});
  throw std::logic_error("expected f32, i32 or u32 values");
}

/// Like with_32_bit_type, for all six types.
template <class Function>
decltype(auto) with_element_type(ElementType type, Function&& function) {
  if (type == ElementType::f64) return function(double{});
  if (type == ElementType::i64) return function(std::int64_t{});
  if (type == ElementType::u64) return function(std::uint64_t{});
  return with_32_bit_type(type, function);
}

template <Element T>
class Array;

/// A row-major array in host memory. Its values never change, so copies share them and are cheap.
class AnyArray {
 public:
  /// An empty list of floats.
  AnyArray() = default;

  template <Element T>
  AnyArray(Shape shape, std::vector<T> values) : AnyArray(element_type_of<T>, std::move(shape)) {
    const auto owner = std::make_shared<const std::vector<T>>(std::move(values));
    adopt({owner, owner->data()}, std::ssize(*owner));
  }

  /// Shares memory without a copy. The values must fill the shape, and not change while the array lives.
  AnyArray(ElementType type, Shape shape, std::shared_ptr<const void> values)
      : AnyArray(type, std::move(shape)) {
    adopt(std::move(values), size_);
  }

  /// A single number, with shape {}.
  static AnyArray from_scalar(const Scalar& value);

  /// A type and a shape with no values behind them: what a job is prepared from.
  static AnyArray shape_only(ElementType type, Shape shape) { return {type, std::move(shape)}; }

  ElementType type() const { return type_; }
  const Shape& shape() const { return shape_; }
  int rank() const { return static_cast<int>(shape_.size()); }
  Index size() const { return size_; }
  Index rows() const { return shape_.empty() ? 1 : shape_.front(); }
  Index columns() const { return rank() < 2 ? 1 : shape_.back(); }

  /// Throws std::logic_error on a shape-only array.
  std::span<const std::byte> bytes() const;
  Scalar at(Index index) const;

  /// The same array with its type known to the compiler. Throws InputError if it holds another type.
  template <Element T>
  Array<T> as() const {
    return Array<T>(*this);
  }

  /// The same values under another shape of the same size.
  AnyArray reshaped(Shape shape) const;

  /// The first `count` values, as a list.
  AnyArray first(Index count) const;

 protected:
  void require_type(ElementType type) const;
  const void* raw() const { return data_.get(); }

 private:
  AnyArray(ElementType type, Shape shape);
  void adopt(std::shared_ptr<const void> data, Index count);

  ElementType type_ = ElementType::f32;
  Shape shape_{0};
  Index size_ = 0;
  std::shared_ptr<const void> data_;
};

template <Element T>
class Array : public AnyArray {
 public:
  using value_type = T;

  Array() : Array(std::vector<T>{}) {}
  Array(Shape shape, std::vector<T> values) : AnyArray(std::move(shape), std::move(values)) {}
  Array(std::initializer_list<T> values) : Array(std::vector<T>(values)) {}
  Array(std::vector<T> values) : AnyArray(list_of(std::move(values))) {}
  explicit Array(const AnyArray& array) : AnyArray(array) { require_type(element_type_of<T>); }

  std::span<const T> values() const { return {data(), bytes().size() / sizeof(T)}; }
  std::vector<T> to_vector() const { return {begin(), end()}; }
  const T* begin() const { return values().data(); }
  const T* end() const { return begin() + size(); }

  /// Unchecked, like a std::vector's.
  const T& operator[](Index index) const { return data()[index]; }
  const T& operator()(Index row, Index column) const { return data()[row * columns() + column]; }

 private:
  const T* data() const { return static_cast<const T*>(raw()); }

  static AnyArray list_of(std::vector<T> values) {
    Shape shape{std::ssize(values)};
    return {std::move(shape), std::move(values)};
  }
};

}  // namespace gpuduel
