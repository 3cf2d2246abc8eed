#include <gpuduel/lab/cuda.hpp>

void gpuduel::lab::drive() {
  const int n = input("a").size();
  const Input<float> a(input("a"));
  const Input<float> b(input("b"));
  const Buffer<float> result(n);
  compute([&] { combine(a, b, result, n); });
  hand_in("values", download(result));
}
