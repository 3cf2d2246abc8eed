#include <gpuduel/lab/cuda.hpp>

void gpuduel::lab::drive() {
  const int n = input("grid").size();
  const Input<float> from(input("grid"));
  const Buffer<float> to(n);
  compute([&] { copy_values(from, to, n); });
  hand_in("grid", download(to));
}
