#include <gpuduel/verdict.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <type_traits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/reference.hpp>

namespace gpuduel {
namespace {

template <class T>
auto bits_of(T value) {
  return std::bit_cast<std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>(value);
}

template <class T>
bool identical(T expected, T got, Origin origin) {
  if (bits_of(expected) == bits_of(got)) return true;
  return origin == Origin::computed && (expected == got || (std::isnan(expected) && std::isnan(got)));
}

bool within(double expected, double bound, double got) {
  if (std::isinf(bound)) return true;
  if (!std::isfinite(expected)) return identical(expected, got, Origin::computed);
  return std::abs(got - expected) <= bound;  // False for NaN.
}

/// With the bits where the text alone would hide a difference.
template <class T>
std::string show(T value) {
  if (!std::isnan(value)) return to_text(value);
  return fmt::format("nan ({:#x})", bits_of(value));
}

std::string show_form(ElementType type, const Shape& shape) {
  return fmt::format("{} values of shape ({})", name_of(type), fmt::join(shape, ", "));
}

Mismatch wrong_form(const std::string& output, ElementType type, const Shape& shape, const AnyArray& got) {
  return {.output = output, .expected = show_form(type, shape), .got = show_form(got.type(), got.shape())};
}

std::vector<Index> position_in(const Shape& shape, Index index) {
  std::vector<Index> position(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0; index /= shape[axis])
    position[axis] = index % shape[axis];
  return position;
}

template <class T, class IsRight, class ShowExpected>
std::optional<Mismatch> find_mismatch(const std::string& output, const Array<T>& got, const IsRight& is_right,
                                      const ShowExpected& show_expected) {
  const FloatMode exact_comparisons(Subnormals::keep);
  const std::span<const T> values = got.values();
  Index first = 0;
  Index wrong = 0;
  for (Index i = 0; i < got.size(); ++i) {
    if (!is_right(i, values[i]) && wrong++ == 0) first = i;
  }
  if (wrong == 0) return {};
  return Mismatch{.output = output,
                  .position = position_in(got.shape(), first),
                  .expected = show_expected(first),
                  .got = show(values[first]),
                  .wrong_count = wrong,
                  .total_count = got.size()};
}

}  // namespace

std::string_view name_of(Rule rule) {
  constexpr std::array names{"identical", "within-bound", "consistent"};
  return names.at(static_cast<std::size_t>(rule));
}

std::string Verdict::describe() const {
  if (!mismatch && unbounded_count == 0) return std::string(name_of(rule));
  if (!mismatch)
    return fmt::format("no bound applies to {} of the values, whose terms overflow a float", unbounded_count);
  if (mismatch->position.empty()) {
    return fmt::format("{}: expected {}, got {}", mismatch->output, mismatch->expected, mismatch->got);
  }
  return fmt::format("{}[{}]: expected {}, got {}; {} of {} values differ", mismatch->output,
                     fmt::join(mismatch->position, ","), mismatch->expected, mismatch->got,
                     mismatch->wrong_count, mismatch->total_count);
}

Verdict compare_identical(const std::string& output, const AnyArray& expected, const AnyArray& got,
                          Origin origin) {
  if (expected.type() != got.type() || expected.shape() != got.shape()) {
    return {.mismatch = wrong_form(output, expected.type(), expected.shape(), got)};
  }
  if (got.size() == 0 || std::memcmp(expected.bytes().data(), got.bytes().data(), got.bytes().size()) == 0) {
    return {};
  }
  return with_element_type(got.type(), [&]<class T>(T) {
    const Array<T> right = expected.as<T>();
    const auto is_right = [&](Index i, T value) { return identical(right[i], value, origin); };
    return Verdict{.mismatch =
                       find_mismatch(output, got.as<T>(), is_right, [&](Index i) { return show(right[i]); })};
  });
}

Verdict compare_within(const std::string& output, const Array<double>& expected,
                       std::span<const double> bounds, const AnyArray& got) {
  if (std::ssize(bounds) != expected.size()) throw std::logic_error("each expected value needs one bound");
  if (expected.shape() != got.shape()) {
    return {.rule = Rule::within_bound, .mismatch = wrong_form(output, got.type(), expected.shape(), got)};
  }
  return with_element_type(got.type(), [&]<class T>(T) {
    const auto is_right = [&](Index i, T value) {
      return within(expected[i], bounds[i], static_cast<double>(value));
    };
    const auto show_expected = [&](Index i) {
      return fmt::format("{:.9g} +- {:.3g}", expected[i], bounds[i]);
    };
    return Verdict{
        .rule = Rule::within_bound,
        .mismatch = find_mismatch(output, got.as<T>(), is_right, show_expected),
        .unbounded_count = std::ranges::count_if(bounds, [](double bound) { return std::isinf(bound); })};
  });
}

}  // namespace gpuduel
