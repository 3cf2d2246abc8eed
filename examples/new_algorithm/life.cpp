#include "life.hpp"

#include <gpuduel/gpuduel.hpp>

namespace life {
namespace {

using gpuduel::Array;
using gpuduel::Index;

Array<std::int32_t> next_generation(const Array<std::int32_t>& cells) {
  const Index rows = cells.rows();
  const Index columns = cells.columns();
  std::vector<std::int32_t> next;
  for (Index y = 0; y < rows; ++y) {
    for (Index x = 0; x < columns; ++x) {
      const int alive = cells(y, x) & 1;
      int neighbours = -alive;
      for (Index i = 0; i < 9; ++i)
        neighbours += cells((y + rows + i / 3 - 1) % rows, (x + columns + i % 3 - 1) % columns) & 1;
      next.push_back(neighbours == 3 || (neighbours == 2 && alive == 1) ? 1 : 0);
    }
  }
  return {cells.shape(), std::move(next)};
}

Life::Output reference(const Life::Input& input) {
  Array<std::int32_t> cells = input.cells;
  for (int generation = 0; generation < input.generations; ++generation) cells = next_generation(cells);
  return {cells};
}

void generate(Life::Input& input, gpuduel::Recipe recipe) {
  recipe.type = gpuduel::ElementType::i32;
  input.cells = generate_values(recipe, recipe.grid()).as<std::int32_t>();
}

void validate(const Life::Input& input) {
  if (input.cells.size() == 0) throw gpuduel::InputError("the grid is empty");
  if (input.generations < 1) throw gpuduel::InputError("--generations must be at least 1");
}

gpuduel::Work work(const Life::Input& input) {
  const auto cells = static_cast<double>(input.cells.size());
  return {.bytes_read = 4 * cells, .bytes_written = 4 * cells, .operations = 10 * cells * input.generations};
}

}  // namespace

gpuduel::Algorithm Life::contract() {
  return gpuduel::define<Life>(
      {.summary = "Conway's Game of Life",
       .size_help = "WxH, or N for a square",
       .inputs = {gpuduel::input("cells", &Input::cells, {.form = gpuduel::Form::grid})},
       .options = {gpuduel::option("generations", &Input::generations, "How many to compute")},
       .outputs = {gpuduel::output("cells", &Output::cells)},
       .patterns = {"uniform", "few"},
       .presets = {.quick = {.size = "64"}, .full = {.size = "4096"}},
       .tests = {.sizes = gpuduel::edge_grids(),
                 .options = {{{"generations", "1"}}, {{"generations", "4"}}}}},
      {.generate = generate, .validate = validate, .reference = reference, .work = work});
}

gpuduel::Registry registry() {
  gpuduel::Registry all = gpuduel::builtin_registry();
  all.set_program("life");
  all.add(Life::contract());
  all.add_sources(sources());
  add_gl_variants(all);
  on_simulator::add_cuda_variants(all);
#if GPUDUEL_HAS_CUDA
  on_gpu::add_cuda_variants(all);
#endif
  return all;
}

}  // namespace life
