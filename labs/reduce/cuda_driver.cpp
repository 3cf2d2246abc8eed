#include <gpuduel/lab/cuda.hpp>

void gpuduel::lab::drive() {
  const int n = input("values").size();
  const Input<int> values(input("values"));
  const Buffer<int> result(1);
  const Buffer<int> scratch(n);
  compute([&] { reduce(values, n, result, scratch); });
  hand_in("value", download(result));
}
