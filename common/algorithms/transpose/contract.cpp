#include <gpuduel/algorithms/transpose.hpp>

#include <algorithm>

#include <gpuduel/contract.hpp>
#include <gpuduel/reference.hpp>
#include <gpuduel/registry.hpp>

namespace gpuduel {
namespace {

using Input = Transpose::Input;
using Output = Transpose::Output;

template <class T>
AnyArray transposed(const Array<T>& grid) {
  // A band of columns at a time, so that each cache line is read once.
  constexpr Index band = 16;
  const Index rows = grid.rows();
  const Index columns = grid.columns();
  std::vector<T> values(grid.size());
  parallel_for(ceil_div(columns, band), band * rows, [&](Index begin, Index end) {
    for (Index left = begin * band; left < end * band; left += band) {
      for (Index y = 0; y < rows; ++y) {
        for (Index x = left; x < std::min(left + band, columns); ++x) values[x * rows + y] = grid(y, x);
      }
    }
  });
  return {{columns, rows}, std::move(values)};
}

Output reference(const Input& input) {
  return {with_32_bit_type(input.grid.type(), [&]<class T>(T) { return transposed(input.grid.as<T>()); })};
}

void validate(const Input& input) {
  if (input.grid.size() == 0) throw InputError("the grid is empty");
}

Work work(const Input& input) {
  const auto bytes = 4 * static_cast<double>(input.grid.size());
  return {.bytes_read = bytes, .bytes_written = bytes};
}

TestPlan test_plan() {
  return {.sizes = edge_grids(),
          // Longer than any texture's side, and many tiles each way.
          .cases = {{.size = "70001x1"},
                    {.size = "5x33001", .pattern = "special"},
                    {.size = "32771x6", .type = ElementType::i32},
                    {.size = "1155x66"},
                    {.size = "66x1155"}},
          .large_cases = {{.size = "4099x4111", .pattern = "special"},
                          {.size = "17x2200001", .type = ElementType::u32}}};
}

}  // namespace

Algorithm Transpose::contract() {
  return define<Transpose>({.summary = "Turn a grid's rows into columns",
                            .size_help = "WxH, or N for a square",
                            .inputs = {input("grid", &Input::grid, {.form = Form::grid})},
                            .outputs = {output("grid", &Output::grid, {.origin = Origin::moved})},
                            .presets = {.quick = {.size = "256x192"},
                                        .full = {.size = "8192x8192"},
                                        .headline = Case{.size = "16384x16384"},
                                        .headline_variants = {"cuda/tuned"}},
                            .tests = test_plan()},
                           {.shapes = one_grid, .validate = validate, .reference = reference, .work = work});
}

void add_transpose(Registry& registry) { registry.add(Transpose::contract()); }

}  // namespace gpuduel
