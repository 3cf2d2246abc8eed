// The input as both drivers hand it on. The reference subtracts each column's median, so that points far from
// the origin lose no digits. Doing the same here lets a student's floats round exactly as the reference's do.
#pragma once

#include <algorithm>

#include <gpuduel/lab/driver.hpp>

namespace gpuduel::lab {

struct Problem {
  Table points = input("points");
  Table starts = input("init");
  int n = points.rows;
  int d = points.columns;
  int k = starts.rows;
  int iterations = static_cast<int>(number("iterations"));
  std::vector<double> medians;

  Problem() {
    std::vector<double> column(n);
    for (int c = 0; c < d; ++c) {
      for (int p = 0; p < n; ++p) column[p] = points.values[p * d + c];
      std::ranges::sort(column);
      medians.push_back((column[(n - 1) / 2] + column[n / 2]) / 2);
    }
    for (Table* table : {&points, &starts}) {
      for (int i = 0; i < table->size(); ++i) table->values[i] -= medians[i % d];
    }
  }

  void hand_in_centres(std::vector<double> centres) const {
    for (int i = 0; i < k * d; ++i) centres[i] += medians[i % d];
    hand_in("centres", centres);
  }
};

}  // namespace gpuduel::lab
