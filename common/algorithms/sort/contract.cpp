#include <gpuduel/algorithms/sort.hpp>

#include <algorithm>
#include <cmath>

#include <gpuduel/contract.hpp>
#include <gpuduel/reference.hpp>
#include <gpuduel/registry.hpp>

#include "numerics/stable_order.hpp"

namespace gpuduel {
namespace {

using Input = Sort::Input;
using Output = Sort::Output;

/// Sorts runs and then merges them in pairs, so that threads can share the work.
void sort_in_runs(std::vector<RankedPosition>& items) {
  const Index count = std::ssize(items);
  const auto at = [&](Index index) { return items.begin() + std::min(index, count); };
  Index run = Index{1} << 16;
  parallel_for(ceil_div(count, run), 64 * run, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) std::sort(at(i * run), at((i + 1) * run));
  });
  for (std::vector<RankedPosition> merged(count); run < count; run *= 2) {
    parallel_for(ceil_div(count, 2 * run), 8 * run, [&](Index begin, Index end) {
      for (Index i = 2 * run * begin; i < 2 * run * end; i += 2 * run)
        std::merge(at(i), at(i + run), at(i + run), at(i + 2 * run), merged.begin() + i);
    });
    items.swap(merged);
  }
}

Output reference(const Input& input) {
  std::vector<RankedPosition> order = ranked_positions(input.keys);
  sort_in_runs(order);

  Output output;
  with_32_bit_type(input.keys.type(), [&]<class T>(T) {
    const Array<T> keys = input.keys.as<T>();
    std::vector<T> sorted(order.size());
    parallel_for(keys.size(), 16, [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) sorted[i] = keys[position_in(order[i])];
    });
    output.keys = Array<T>(std::move(sorted));
  });
  if (input.indices) {
    std::vector<std::uint32_t> indices(order.size());
    std::ranges::transform(order, indices.begin(), position_in);
    output.indices = Array<std::uint32_t>(std::move(indices));
  }
  return output;
}

Work work(const Input& input) {
  const auto count = static_cast<double>(input.keys.size());
  return {.bytes_read = 4 * count,
          .bytes_written = (input.indices ? 8 : 4) * count,
          .operations = count,
          .reference_operations = count * std::log2(count + 1),
          .reference_bytes = (input.indices ? 8 : 12) * count};
}

/// A sort takes up to hundreds of passes, so sizes and patterns take turns instead of being crossed.
TestPlan test_plan() {
  using enum ElementType;
  const Settings indices{{"indices", "true"}};
  TestPlan plan{.cases = {{.size = "0"},
                          {.size = "0", .type = i32, .options = indices},
                          {.size = "16385", .pattern = "special", .options = indices},
                          {.size = "15001", .pattern = "few", .options = indices},
                          // cuda/tuned merges the first on the simulator, and the second on a large GPU.
                          {.size = "3001", .pattern = "special"},
                          {.size = "9001", .pattern = "special"},
                          {.size = "37001", .type = u32}},
                .large_cases = {{.size = "131101", .pattern = "few", .type = i32, .options = indices},
                                {.size = "2^20", .pattern = "special"},
                                {.size = "1000003", .pattern = "wide", .type = u32, .options = indices},
                                {.size = "1000003", .pattern = "constant", .type = u32}}};
  const std::vector<std::string> sizes{"1", "257", "2", "1023", "3", "33", "1025", "15", "256", "17", "127"};
  std::size_t turn = 0;
  for (const ElementType type : {f32, i32, u32}) {
    for (const std::string& pattern : value_patterns()) {
      plan.cases.push_back({.size = sizes[turn % sizes.size()],
                            .pattern = pattern,
                            .type = type,
                            .options = turn % 3 == 0 ? Settings{} : indices});
      ++turn;
    }
  }
  return plan;
}

}  // namespace

Algorithm Sort::contract() {
  return define<Sort>(
      {.summary = "A stable sort, in ascending order",
       .inputs = {input("keys", &Input::keys)},
       .options = {option("indices", &Input::indices, "Also give where each key stood in the input")},
       .outputs = {output("keys", &Output::keys, {.origin = Origin::moved}),
                   output("indices", &Output::indices)},
       .presets = {.quick = {.size = "2^11"},
                   .full = {.size = "2^22", .type = ElementType::u32},
                   .headline = Case{.size = "2^28", .type = ElementType::u32},
                   .headline_variants = {"cuda/merge", "cuda/tuned", "peer/cub", "peer/cub-merge"},
                   .further_headlines =
                       {{.size = "2^26", .type = ElementType::u32},
                        {.size = "2^26", .type = ElementType::u32, .options = {{"indices", "true"}}},
                        {.size = "2^11", .type = ElementType::u32}}},
       .tests = test_plan()},
      {.shapes = one_list, .reference = reference, .work = work});
}

void add_sort(Registry& registry) { registry.add(Sort::contract()); }

}  // namespace gpuduel
