#include <gpuduel/lab/cuda.hpp>

void gpuduel::lab::drive() {
  const int n = input("values").size();
  const Input<int> values(input("values"));
  const Buffer<unsigned> counts(static_cast<int>(number("bins")));
  compute([&] { histogram(values, n, counts); });
  hand_in("counts", download(counts));
}
