#include <gpuduel/lab/cuda.hpp>

void gpuduel::lab::drive() {
  const Table& grid = input("grid");
  const Input<int> from(grid);
  const Buffer<int> to(grid.size());
  compute([&] { transpose(from, to, grid.columns, grid.rows); });
  hand_in("grid", download(to));
}
