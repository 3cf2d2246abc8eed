#include <gpuduel/lab/cuda.hpp>

void gpuduel::lab::drive() {
  const int n = input("values").size();
  const Input<float> values(input("values"));
  const Buffer<float> result(n);
  compute([&] { convolve(values, result, n); });
  hand_in("values", download(result));
}
