// The steps of implicit diffusion, around any solver of one row or column.
#pragma once

#include <algorithm>
#include <vector>

#include <gpuduel/algorithms/implicit_heat.hpp>
#include <gpuduel/reference.hpp>

namespace gpuduel::implicit_heat {

/// `solve(values, links)` replaces a line's values by its solution. Link i joins cells i and i + 1, and the
/// last is 0. The links are floats whatever `Real` is, because their rounding belongs to the problem.
template <class Real, class Solve>
std::vector<Real> take_steps(const ImplicitHeat::Input& input, const Solve& solve) {
  std::vector<Real> grid(input.grid.begin(), input.grid.end());
  const Array<float> conductivity = input.conductivity_or_ones();
  const auto solve_lines = [&](Index count, Index line_stride, Index length, Index cell_stride) {
    parallel_for(count, 32 * length, [&](Index begin, Index end) {
      std::vector<Real> values(length);
      std::vector<float> links(length);
      for (Index line = begin; line < end; ++line) {
        const auto cell = [&](Index i) { return line * line_stride + i * cell_stride; };
        for (Index i = 0; i < length; ++i) values[i] = grid[cell(i)];
        for (Index i = 0; i + 1 < length; ++i)
          links[i] = input.rate * std::min(conductivity[cell(i)], conductivity[cell(i + 1)]);
        solve(values, links);
        for (Index i = 0; i < length; ++i) grid[cell(i)] = values[i];
      }
    });
  };
  const Index width = input.grid.columns();
  const Index height = input.grid.rows();
  for (int step = 0; step < input.steps; ++step) {
    solve_lines(height, width, width, 1);
    solve_lines(width, 1, height, width);
  }
  return grid;
}

}  // namespace gpuduel::implicit_heat
