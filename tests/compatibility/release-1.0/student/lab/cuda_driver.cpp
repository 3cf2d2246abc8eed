#include <gpuduel/lab/cuda.hpp>

void gpuduel::lab::drive() {
  const Table& grid = input("grid");
  const int steps = static_cast<int>(number("steps"));
  const auto ax = static_cast<float>(number("ax"));
  const auto ay = static_cast<float>(number("ay"));
  const Input<float> start(grid);
  const Buffer<float> result(grid.size());
  const Buffer<float> scratch(grid.size());
  compute([&] { heat(start, result, scratch, grid.columns, grid.rows, steps, ax, ay); });
  hand_in("grid", download(result));
}
