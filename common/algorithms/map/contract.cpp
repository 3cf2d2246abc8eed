#include <gpuduel/algorithms/map.hpp>

#include <fmt/format.h>

#include <gpuduel/contract.hpp>
#include <gpuduel/reference.hpp>
#include <gpuduel/registry.hpp>

namespace gpuduel {
namespace {

using Input = Map::Input;
using Output = Map::Output;
using Op = Map::Op;

float apply(Op op, float scale, float a, float b) {
  if (op == Op::add) return a + b;
  return op == Op::multiply ? a * b : scale * a + b;
}

Output reference(const Input& input) {
  std::vector<float> values(input.a.size());
  parallel_for(input.a.size(), 2, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) values[i] = apply(input.op, input.scale, input.a[i], input.b[i]);
  });
  return {.values = std::move(values)};
}

std::vector<Shape> shapes(const Recipe& recipe) { return {Shape{recipe.length()}, Shape{recipe.length()}}; }

void validate(const Input& input) {
  if (input.a.size() != input.b.size()) {
    throw InputError(fmt::format("a and b must be equally long, but have {} and {} values", input.a.size(),
                                 input.b.size()));
  }
}

Work work(const Input& input) {
  const auto count = static_cast<double>(input.a.size());
  return {.bytes_read = 8 * count,
          .bytes_written = 4 * count,
          .operations = input.op == Op::saxpy ? 2 * count : count};
}

TestPlan test_plan() {
  // Only an inexact product shows whether saxpy was fused.
  const Settings saxpy{{"op", "saxpy"}, {"scale", "-0.3"}};
  return {.sizes = edge_lengths(),
          .options = {saxpy, {{"op", "add"}}, {{"op", "multiply"}}},
          .cases = {{.size = "0"}},
          .large_cases = {{.size = "16777259", .pattern = "special", .options = saxpy}}};
}

}  // namespace

Algorithm Map::contract() {
  const Settings saxpy{{"op", "saxpy"}};
  return define<Map>({.summary = "Add, multiply or saxpy two lists, value by value",
                      .inputs = {input("a", &Input::a), input("b", &Input::b)},
                      .options = {choice("op", &Input::op, {"add", "multiply", "saxpy"}, "What to compute"),
                                  option("scale", &Input::scale, "The factor of a in saxpy")},
                      .outputs = {output("values", &Output::values)},
                      .presets = {.quick = {.size = "2^16"},
                                  .full = {.size = "2^26"},
                                  .headline = Case{.size = "2^28", .options = saxpy},
                                  .headline_variants = {"cuda/tuned"}},
                      .tests = test_plan()},
                     {.shapes = shapes, .validate = validate, .reference = reference, .work = work});
}

void add_map(Registry& registry) { registry.add(Map::contract()); }

}  // namespace gpuduel
