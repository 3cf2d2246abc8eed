#include <gpuduel/lab/cuda.hpp>

void gpuduel::lab::drive() {
  const int n = input("weights").size();
  const Input<int> weights(input("weights"));
  const Buffer<unsigned long long> best(1);
  // The usual rubbish is a huge key, which would let a forgotten reset pass. No key is less than this one.
  cudaMemset(best, 0, sizeof(unsigned long long));
  compute([&] { even_split(weights, n, best); });
  const unsigned long long key = best.values()[0];
  hand_in("difference", {static_cast<double>(key >> 32)});
  hand_in("mask", {static_cast<double>(key & 0xffffffff)});
}
