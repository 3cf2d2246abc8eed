#include <gpuduel/algorithms/histogram.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>
#include <numeric>

#include <fmt/format.h>

#include <gpuduel/contract.hpp>
#include <gpuduel/reference.hpp>
#include <gpuduel/registry.hpp>

#include "numerics/rounding.hpp"

namespace gpuduel {
namespace {

using Input = Histogram::Input;
using Output = Histogram::Output;

/// Leaves room to multiply the range's width by the number of bins.
constexpr double largest_edge = 1e300;

template <class T>
std::vector<double> default_range(const Array<T>& values) {
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  if (low > high) return {0, 1};
  return low == high ? std::vector{low - 0.5, high + 0.5} : std::vector{low, high};
}

template <class T>
std::vector<double> edges_of(const Array<T>& values, const Input& input) {
  const std::vector<double> range = input.range.empty() ? default_range(values) : input.range;
  std::vector<double> edges(input.bins + 1);
  for (int i = 0; i <= input.bins; ++i) {
    const double edge = i == input.bins ? range[1] : range[0] + i * (range[1] - range[0]) / input.bins;
    edges[i] = std::is_same_v<T, float> ? static_cast<float>(edge) : edge;
  }
  return edges;
}

/// Element i counts the finite values that have reached exactly i of the edges.
template <class T>
std::vector<std::uint32_t> count_between(const Array<T>& values, const std::vector<double>& edges) {
  std::vector<std::uint32_t> totals(edges.size() + 1);
  std::mutex totals_mutex;
  parallel_for(values.size(), 32, [&](Index begin, Index end) {
    std::vector<std::uint32_t> counts(totals.size());
    for (Index i = begin; i < end; ++i) {
      const double value = values[i];
      if (std::isfinite(value)) ++counts[std::ranges::upper_bound(edges, value) - edges.begin()];
    }
    const std::scoped_lock lock(totals_mutex);
    std::ranges::transform(totals, counts, totals.begin(), std::plus{});
  });
  return totals;
}

Output reference(const Input& input) {
  const FloatMode only_comparing(Subnormals::keep);
  return with_32_bit_type(input.values.type(), [&]<class T>(T) -> Output {
    const Array<T> values = input.values.as<T>();
    std::vector<double> edges = edges_of(values, input);
    // The last bin holds its upper edge too.
    edges.back() = std::nextafter(edges.back(), std::numeric_limits<double>::infinity());
    const std::vector<std::uint32_t> counts = count_between(values, edges);
    return {std::vector(counts.begin() + 1, counts.end() - 1)};
  });
}

/// For a library that finds bins by float arithmetic: a value next to an edge may fall on either side of it.
Judge<Histogram> judge(const Input& input) {
  if (input.values.type() != ElementType::f32) return {};
  const Array<float> values = input.values.as<float>();
  const std::vector<double> edges = edges_of(values, input);
  const double size = std::max(std::abs(edges.front()), std::abs(edges.back()));
  if (!std::isfinite(size)) return {};

  const auto count_below_edges_moved_by = [&](double offset) {
    std::vector<double> moved = edges;
    for (double& edge : moved) edge += offset;
    std::vector<std::uint32_t> counts = count_between(values, moved);
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    return counts;
  };
  const double reach = 16 * unit_roundoff * size + 4 * smallest_normal;
  const std::vector<std::uint32_t> fewest = count_below_edges_moved_by(-reach);
  const std::vector<std::uint32_t> most = count_below_edges_moved_by(reach);
  std::vector<double> bounds(input.bins);
  for (int i = 0; i < input.bins; ++i)
    bounds[i] = static_cast<double>(most[i] - fewest[i]) + (most[i + 1] - fewest[i + 1]);

  const Array<std::uint32_t> exact = reference(input).counts;
  return [expected = Array<double>(std::vector<double>(exact.begin(), exact.end())),
          bounds](const Output& output) { return compare_within("counts", expected, bounds, output.counts); };
}

void validate(const Input& input) {
  if (input.bins < 1 || input.bins > Histogram::max_bins)
    throw InputError(fmt::format("--bins must be from 1 to {}, not {}", Histogram::max_bins, input.bins));
  if (input.range.empty()) return;
  if (input.range.size() != 2) throw InputError("--range takes two numbers: LO,HI");
  if (!std::ranges::all_of(input.range, [](double edge) { return std::abs(edge) <= largest_edge; }))
    throw InputError(fmt::format("--range must be finite, and no larger than {}", largest_edge));
  if (input.range[0] >= input.range[1]) throw InputError("--range LO,HI needs LO below HI");
}

Work work(const Input& input) {
  const auto count = static_cast<double>(input.values.size());
  return {.bytes_read = 4 * count, .bytes_written = 4.0 * input.bins, .operations = count};
}

TestPlan test_plan() {
  using enum ElementType;
  return {
      .sizes = {"1", "3", "33", "1025", "4099", "16385"},
      .options = {{},
                  {{"bins", "7"}, {"range", "-2,2"}},
                  {{"bins", "1000"}, {"range", "-0.3,0.9"}},
                  {{"bins", "5001"}}},
      .cases = {{.size = "0"},
                {.size = "0", .type = i32, .options = {{"range", "0,1"}}},
                {.size = "70001", .options = {{"range", "0,1"}}},
                {.size = "999", .pattern = "special", .type = u32, .options = {{"bins", "1"}}},
                {.size = "999", .pattern = "special", .options = {{"range", "-1e300,1e300"}}},
                {.size = "999", .pattern = "special", .options = {{"range", "1e39,1e40"}}},
                {.size = "999", .pattern = "tiny", .options = {{"range", "-1e-39,1e-39"}}},
                {.size = "999", .pattern = "near-one", .options = {{"range", "0.9999999,1.0000001"}}},
                {.size = "999", .pattern = "special", .type = i32, .options = {{"range", "-1e10,1e10"}}},
                {.size = "999", .pattern = "special", .type = u32, .options = {{"range", "-9,-1"}}},
                {.size = "999", .pattern = "special", .type = u32, .options = {{"range", "5e9,6e9"}}},
                {.size = "999", .pattern = "few", .type = i32, .options = {{"range", "0.25,0.75"}}},
                {.size = "4099", .pattern = "signed", .options = {{"bins", "2048"}}},
                {.size = "4099", .pattern = "signed", .options = {{"bins", "4095"}, {"range", "-0.9,0.9"}}},
                {.size = "4099", .pattern = "signed", .options = {{"bins", "4096"}, {"range", "-0.9,0.9"}}},
                {.size = "4099", .pattern = "signed", .options = {{"bins", "70001"}}},
                // Many bins to a float, so that a guess is far off.
                {.size = "999",
                 .pattern = "near-one",
                 .options = {{"bins", "30011"}, {"range", "0.9999,1.0001"}}},
                {.size = "250007", .pattern = "signed", .options = {{"bins", "30011"}}}},
      .large_cases = {{.size = "16777259", .pattern = "signed", .options = {{"range", "-0.9,0.7"}}},
                      {.size = "4000037", .pattern = "sorted", .options = {{"bins", "65536"}}},
                      {.size = "4000037", .pattern = "few", .type = i32, .options = {{"bins", "65536"}}},
                      {.size = "1000003", .options = {{"bins", "4194304"}, {"range", "0.1,0.9"}}},
                      {.size = "1000003", .type = i32, .options = {{"bins", "1000003"}}},
                      {.size = "1000003", .pattern = "wide", .type = u32, .options = {{"bins", "2000"}}}}};
}

}  // namespace

Algorithm Histogram::contract() {
  const Settings unit_range{{"range", "0,1"}};
  return define<Histogram>(
      {.summary = "How many values fall into each of some equal bins",
       .inputs = {input("values", &Input::values)},
       .options = {option("bins", &Input::bins, "The number of bins"),
                   option("range", &Input::range,
                          "LO,HI: the outer edges; by default the least and the greatest finite value")},
       .outputs = {output("counts", &Output::counts)},
       .presets = {.quick = {.size = "2^14"},
                   .full = {.size = "2^24", .options = unit_range},
                   .headline = Case{.size = "2^28", .options = unit_range},
                   .headline_variants = {"cuda/tuned", "peer/cub"}},
       .tests = test_plan()},
      {.shapes = one_list, .validate = validate, .reference = reference, .work = work, .judge = judge});
}

void add_histogram(Registry& registry) { registry.add(Histogram::contract()); }

}  // namespace gpuduel
