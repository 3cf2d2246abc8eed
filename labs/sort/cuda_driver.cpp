#include <gpuduel/lab/cuda.hpp>

void gpuduel::lab::drive() {
  const int n = input("keys").size();
  const Input<int> keys(input("keys"));
  const Buffer<int> sorted(n);
  compute([&] { bitonic_sort(keys, sorted, n); });
  hand_in("keys", download(sorted));
}
