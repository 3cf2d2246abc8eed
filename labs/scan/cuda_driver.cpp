#include <gpuduel/lab/cuda.hpp>

#include "threshold.hpp"

void gpuduel::lab::drive() {
  const int n = input("values").size();
  const Input<int> values(input("values"));
  const Buffer<int> result(n);
  if (task() == "scan") {
    const Buffer<int> scratch(n);
    compute([&] { scan(values, result, n, scratch); });
    hand_in("values", download(result));
  } else {
    const Buffer<int> count(1);
    const Buffer<int> scratch(3 * n);
    compute([&] { compact(values, result, count, n, threshold(), scratch); });
    hand_in_kept(download(result), download(count)[0]);
  }
}
