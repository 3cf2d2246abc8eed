#include <gpuduel/verdict.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <mutex>
#include <type_traits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/reference.hpp>

#include "core/within_bound.hpp"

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
  Index first = got.size();
  Index wrong = 0;
  std::mutex totals;
  parallel_for(got.size(), 1, [&](Index begin, Index end) {
    Index first_here = got.size();
    Index wrong_here = 0;
    for (Index i = begin; i < end; ++i) {
      if (!is_right(i, values[i]) && wrong_here++ == 0) first_here = i;
    }
    const std::scoped_lock lock(totals);
    first = std::min(first, first_here);
    wrong += wrong_here;
  });
  if (wrong == 0) return {};
  return Mismatch{.output = output,
                  .position = position_in(got.shape(), first),
                  .expected = show_expected(first),
                  .got = show(values[first]),
                  .wrong_count = wrong,
                  .total_count = got.size()};
}

/// Whether an output of zeros would pass, although it is not the expected one.
bool admits_zeros(const Array<double>& expected, std::span<const double> bounds) {
  const FloatMode exact_comparisons(Subnormals::keep);
  for (Index i = 0; i < expected.size(); ++i) {
    if (!is_within_bound(expected[i], bounds[i], 0)) return false;
  }
  return std::ranges::any_of(expected, [](double value) { return value != 0; });
}

/// A verdict with no mismatch yet, which says what these bounds cannot show.
Verdict limits_of(const Array<double>& expected, std::span<const double> bounds) {
  const Index unbounded = std::ranges::count_if(bounds, [](double bound) { return std::isinf(bound); });
  Verdict verdict{.rule = Rule::within_bound, .unbounded_count = unbounded};
  if (unbounded > 0 && unbounded == expected.size()) {
    verdict.unchecked = "no bound applies, because the terms overflow a float in some orders";
    return verdict;
  }
  std::vector<std::string> caveats;
  if (unbounded > 0) {
    caveats.push_back(
        fmt::format("no bound applies to {} of the values, whose terms overflow a float", unbounded));
  }
  if (admits_zeros(expected, bounds)) caveats.emplace_back("the bound would also admit zeros");
  verdict.caveat = fmt::format("{}", fmt::join(caveats, ", and "));
  return verdict;
}

}  // namespace

std::string_view name_of(Rule rule) {
  constexpr std::array names{"identical", "within-bound", "consistent"};
  return names.at(static_cast<std::size_t>(rule));
}

std::string Verdict::describe() const {
  if (!mismatch && !unchecked.empty()) return "not checked: " + unchecked;
  if (!mismatch) return std::string(name_of(rule)) + (caveat.empty() ? "" : ", but " + caveat);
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
  Verdict verdict = limits_of(expected, bounds);
  verdict.mismatch = with_element_type(got.type(), [&]<class T>(T) {
    const auto is_right = [&](Index i, T value) {
      return is_within_bound(expected[i], bounds[i], static_cast<double>(value));
    };
    const auto show_expected = [&](Index i) {
      return fmt::format("{:.9g} +- {:.3g}", expected[i], bounds[i]);
    };
    return find_mismatch(output, got.as<T>(), is_right, show_expected);
  });
  return verdict;
}

}  // namespace gpuduel
