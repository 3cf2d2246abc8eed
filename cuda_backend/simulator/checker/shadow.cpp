#include "checker/shadow.hpp"

#include <algorithm>
#include <cstdio>
#include <utility>

namespace gpuduel::simulator {
namespace {

/// From calloc, so that pages which no kernel touches cost nothing.
Shadow::Cells empty_cells(std::size_t count) {
  Shadow::Cells cells(static_cast<Cell*>(std::calloc(std::max<std::size_t>(count, 1), sizeof(Cell))));
  if (cells != nullptr) return cells;
  // A hook may not throw.
  std::fprintf(stderr, "cuda-sim: the checker needs %zu MB more memory; use smaller arrays\n",
               count * sizeof(Cell) >> 20);
  std::_Exit(EXIT_FAILURE);
}

}  // namespace

Shadow::Shadow(std::size_t array_bytes)
    : words((array_bytes + 3) / 4), cells(empty_cells(words)), is_filled(words) {}

void Shadow::split_into_bytes() {
  const Cells of_words = std::exchange(cells, empty_cells(4 * words));
  shift = 0;
  for (std::size_t word = 0; word < words; ++word) {
    const Cell& cell = of_words[word];
    if (cell.writes.latest.time != 0 || cell.reads.latest.time != 0) std::fill_n(&cells[4 * word], 4, cell);
  }
}

}  // namespace gpuduel::simulator
