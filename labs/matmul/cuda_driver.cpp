#include <gpuduel/lab/cuda.hpp>

void gpuduel::lab::drive() {
  const int m = input("a").rows;
  const int k = input("a").columns;
  const int n = input("b").columns;
  const Input<float> a(input("a"));
  const Input<float> b(input("b"));
  const Buffer<float> product(m * n);
  compute([&] { matmul(a, b, product, m, k, n); });
  hand_in("product", download(product));
}
