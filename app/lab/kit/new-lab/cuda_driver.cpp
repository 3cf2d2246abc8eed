// Calls the student's function. Delete this file, and the .cu files, for a lab with no CUDA.
#include <gpuduel/lab/cuda.hpp>

void gpuduel::lab::drive() {
  const Table& grid = input("grid");
  const Input<float> from(grid);
  const Buffer<float> to(grid.size());
  compute([&] { normalise(from, to, grid.columns, grid.rows); });
  hand_in("result", download(to));
}
