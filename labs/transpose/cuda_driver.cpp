#include <gpuduel/lab/cuda.hpp>

void gpuduel::lab::drive() {
  const int width = input("grid").columns;
  const int height = input("grid").rows;
  const Input<float> grid(input("grid"));
  const Buffer<float> result(width * height);
  compute([&] { transpose(grid, result, width, height); });
  hand_in("grid", download(result));
}
