#include "primitives/counter_table.hpp"

namespace gpuduel::gl {
namespace {

constexpr Index rows_per_fragment = 32;

}  // namespace

CounterTable::CounterTable(Workspace& gpu, Index rows, Index columns)
    : columns_(columns), add_rows_(gpu.program("histogram/add_rows.frag")) {
  const auto table = [&](const char* name, Index height) {
    return TextureSpec{
        .name = name, .type = ElementType::u32, .shape = {height * columns * cell_size}, .packing = in_cells};
  };
  for (; rows > 1; rows = ceil_div(rows, rows_per_fragment))
    levels_.push_back(gpu.scratch(table("partial counts", rows)));
  levels_.push_back(gpu.output(table("counts", 1)));
}

void CounterTable::add_rows() const {
  for (std::size_t level = 1; level < levels_.size(); ++level) {
    const Texture& below = levels_[level - 1];
    add_rows_.draw({.into = levels_[level],
                    .textures = {{"table", below}},
                    .uniforms = {{"rows", rows_in(below)}, {"columns", columns_}},
                    .turns = 5 * rows_per_fragment});
  }
}

}  // namespace gpuduel::gl
