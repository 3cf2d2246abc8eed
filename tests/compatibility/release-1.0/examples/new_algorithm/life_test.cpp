#include <gpuduel/testing.hpp>

#include "life.hpp"

namespace life {

GPUDUEL_VARIANT_TEST(Life, "a blinker turns upright", "") {
  const auto with_cells_at = [](std::initializer_list<int> places) {
    std::vector<std::int32_t> cells(25);
    for (const int place : places) cells[place] = 1;
    return cells;
  };
  const Life::Output output = variant.run({.cells = {{5, 5}, with_cells_at({11, 12, 13})}, .generations = 3});
  CHECK(output.cells.to_vector() == with_cells_at({7, 12, 17}));
}

}  // namespace life

int main(int argc, char** argv) { return gpuduel::testing::run_tests(life::registry(), argc, argv); }
