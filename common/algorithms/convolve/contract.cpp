#include <gpuduel/algorithms/convolve.hpp>

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <gpuduel/contract.hpp>
#include <gpuduel/reference.hpp>
#include <gpuduel/registry.hpp>

namespace gpuduel {
namespace {

using Input = Convolve::Input;
using Output = Convolve::Output;

float value_at(const Input& input, Index index) {
  const Index inside = std::clamp<Index>(index, 0, input.values.size() - 1);
  return index == inside || input.boundary == Convolve::Boundary::clamp ? input.values[inside] : 0;
}

Output reference(const Input& input) {
  const Index taps = std::ssize(input.taps);
  std::vector<float> sums(input.values.size());
  parallel_for(input.values.size(), 2 * taps, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      float sum = 0;
      for (Index j = 0; j < taps; ++j) sum += input.taps[j] * value_at(input, i + taps / 2 - j);
      sums[i] = sum;
    }
  });
  return {.values = std::move(sums)};
}

void validate(const Input& input) {
  if (input.taps.size() % 2 == 0 || std::ssize(input.taps) > Convolve::max_taps) {
    throw InputError(fmt::format("--taps takes an odd number of values, up to {}, not {}", Convolve::max_taps,
                                 input.taps.size()));
  }
  if (!std::ranges::all_of(input.taps, [](float tap) { return std::isfinite(tap); }))
    throw InputError("--taps must be finite");
}

Work work(const Input& input) {
  const auto count = static_cast<double>(input.values.size());
  return {.bytes_read = 4 * count,
          .bytes_written = 4 * count,
          .operations = count * static_cast<double>(2 * input.taps.size() - 1)};
}

/// Taps with no symmetry and inexact products, so that a wrong order or a fused multiply-add shows.
Settings uneven_taps(int count, const char* boundary) {
  std::vector<float> taps(count);
  for (int j = 0; j < count; ++j) taps[j] = static_cast<float>(random_bits(count, j) % 199) / 100 - 1;
  return {{"taps", to_text(taps)}, {"boundary", boundary}};
}

TestPlan test_plan() {
  TestPlan plan{.sizes = edge_lengths(),
                .options = {uneven_taps(3, "clamp"), {}, uneven_taps(13, "zero")},
                .cases = {{.size = "0"}, {.size = "0", .options = {{"boundary", "clamp"}}}},
                .large_cases = {{.size = "16777259", .pattern = "special"},
                                {.size = "16777259", .options = uneven_taps(31, "clamp")}}};
  // Every radius modulo 4, on lists that are shorter than the taps, and longer than a tile.
  for (const int taps : {1, 5, 7, 9, Convolve::max_taps}) {
    for (const char* const size : {"2", "101", "4102"}) {
      plan.cases.push_back({.size = size, .pattern = "signed", .options = uneven_taps(taps, "clamp")});
      plan.cases.push_back(
          {.size = size, .pattern = taps < 10 ? "special" : "wide", .options = uneven_taps(taps, "zero")});
    }
  }
  return plan;
}

}  // namespace

Algorithm Convolve::contract() {
  return define<Convolve>(
      {.summary = "A weighted sum of each value's neighbours in a list",
       .inputs = {input("values", &Input::values)},
       .options = {option("taps", &Input::taps, "The weights: an odd number of them, up to 255"),
                   choice("boundary", &Input::boundary, {"zero", "clamp"}, "What lies past the ends")},
       .outputs = {output("values", &Output::values)},
       .presets = {.quick = {.size = "2^16"},
                   .full = {.size = "2^26"},
                   .headline = Case{.size = "2^26"},
                   .headline_variants = {"cuda/tuned"}},
       .tests = test_plan()},
      {.shapes = one_list, .validate = validate, .reference = reference, .work = work});
}

void add_convolve(Registry& registry) { registry.add(Convolve::contract()); }

}  // namespace gpuduel
