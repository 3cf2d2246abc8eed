// The inputs of each test, and the outputs that are right. Students get this file too.
#include <cmath>

#include <gpuduel/lab/problem.hpp>

// A size such as "33x5" is the width and then the height.
void gpuduel::lab::make_inputs() { set_input("grid", random_table(size(1), size(0), -10, 10)); }

void gpuduel::lab::reference() {
  const Table& grid = input("grid");
  Table result = zeros(grid.rows, grid.columns);
  for (int y = 0; y < grid.rows; ++y) {
    double squares = 0;
    for (int x = 0; x < grid.columns; ++x) squares += grid.at(y, x) * grid.at(y, x);
    for (int x = 0; x < grid.columns; ++x) result.at(y, x) = grid.at(y, x) / std::sqrt(squares);
  }
  expect("result", result);
}
