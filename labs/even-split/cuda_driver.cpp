#include <gpuduel/lab/cuda.hpp>

void gpuduel::lab::drive() {
  const int n = input("weights").size();
  const Input<int> weights(input("weights"));
  const Buffer<unsigned long long> best(1);
  compute([&] { even_split(weights, n, best); });
  const unsigned long long key = best.values()[0];
  hand_in("difference", {static_cast<double>(key >> 32)});
  hand_in("mask", {static_cast<double>(key & 0xffffffff)});
}
