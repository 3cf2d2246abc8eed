#include <gpuduel/lab/cuda.hpp>

void gpuduel::lab::drive() {
  const int rows = input("matrix.starts").size() - 1;
  const int entries = input("matrix.values").size();
  const Input<int> starts(input("matrix.starts"));
  const Input<int> columns(input("matrix.indices"));
  const Input<float> values(input("matrix.values"));
  const Input<float> x(input("x"));
  const Buffer<float> y(rows);
  compute([&] { spmv(starts, columns, values, x, y, rows, entries); });
  hand_in("values", download(y));
}
