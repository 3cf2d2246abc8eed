// Cyclic reduction. Each level takes the odd cells out of every line, until one cell is left. The way back
// finds the odd cells from their neighbours.
#include <span>
#include <vector>

#include "algorithms/implicit_heat/job.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::implicit_heat {

/// (e + l + r) y - l y_before - r y_after = x, where r is `link` and l is that of the cell before.
struct Equation {
  float x, e, link;
};

/// An odd cell in terms of its neighbours: y = t x + a y_before + b y_after.
struct Weights {
  float t, a, b;
};

__device__ Equation equation_at(Lines<const Equation> cells, int line, int i) {
  return i >= 0 && i < cells.length() ? cells(line, i) : Equation{0, 1, 0};
}

__device__ Weights weights_of(Equation before, Equation odd) {
  const float t = 1 / ((odd.e + before.link) + odd.link);
  return {t, before.link * t, odd.link * t};
}

/// This thread's line, and its cell in that line. The threads of a warp lie side by side in the grid.
template <class T>
__device__ int2 own_cell(Lines<T> lines) {
  const auto x = static_cast<int>(thread_index() % lines.grid.width);
  const auto y = static_cast<int>(thread_index() / lines.grid.width);
  return lines.are_rows ? int2{y, x} : int2{x, y};
}

__global__ void set_up(Lines<const float> from, Lines<const float> conductivity, float rate,
                       Lines<Equation> to) {
  const auto [line, i] = own_cell(to);
  if (line >= to.count() || i >= to.length()) return;
  to(line, i) = {from(line, i), 1, link_after(conductivity, rate, line, i)};
}

__global__ void halve(Lines<const Equation> cells, Lines<Equation> even) {
  const auto [line, i] = own_cell(even);
  if (line >= even.count() || i >= even.length()) return;
  const Equation before = equation_at(cells, line, 2 * i - 1);
  const Equation here = equation_at(cells, line, 2 * i);
  const Equation after = equation_at(cells, line, 2 * i + 1);
  const float b = weights_of(equation_at(cells, line, 2 * i - 2), before).b;
  const float a = weights_of(here, after).a;
  even(line, i) = {(here.x + b * before.x) + a * after.x, (here.e + b * before.e) + a * after.e,
                   a * after.link};
}

__global__ void substitute(Lines<const Equation> cells, Lines<const float> of_even, Lines<float> y) {
  const auto [line, i] = own_cell(y);
  if (line >= y.count() || i >= y.length()) return;
  const Equation here = cells(line, i);
  if (y.length() == 1) {
    y(line, i) = here.x * (1 / here.e);
  } else if (i % 2 == 0) {
    y(line, i) = of_even(line, i / 2);
  } else {
    const auto [t, a, b] = weights_of(cells(line, i - 1), here);
    const float y_after = i + 1 < y.length() ? of_even(line, i / 2 + 1) : 0;
    y(line, i) = (t * here.x + a * of_even(line, i / 2)) + b * y_after;
  }
}

struct Textbook final : DiffusionJob {
  using DiffusionJob::DiffusionJob;

  struct Level {
    Buffer<Equation> cells;
    Buffer<float> y;
  };

  Buffer<Equation> all_cells = gpu.scratch<Equation>("equations", shapes.grid.shape());
  std::vector<Level> of_rows = halvings(1);
  std::vector<Level> of_columns = halvings(0);

  std::vector<Level> halvings(int axis) {
    std::vector<Level> levels;
    for (Shape shape = shapes.grid.shape(); shape[axis] > 1;) {
      shape[axis] = ceil_div(shape[axis], 2);
      levels.push_back(
          {gpu.scratch<Equation>("even equations", shape), gpu.scratch<float>("even solution", shape)});
    }
    return levels;
  }

  void solve(Lines<const float> from) override {
    const bool rows = from.are_rows;
    gpu.launch<set_up>(thread_per(result.size()), from, Lines<const float>{conductivity, rows}, shapes.rate,
                       Lines<Equation>{all_cells, rows});
    solve_level({all_cells, rows}, result, rows ? of_rows : of_columns);
  }

  void solve_level(Lines<const Equation> cells, const Buffer<float>& y, std::span<const Level> shorter) {
    const bool rows = cells.are_rows;
    Lines<const float> of_even{};
    if (!shorter.empty()) {
      const Level& even = shorter.front();
      gpu.launch<halve>(thread_per(even.y.size()), cells, Lines<Equation>{even.cells, rows});
      solve_level({even.cells, rows}, even.y, shorter.subspan(1));
      of_even = {even.y, rows};
    }
    gpu.launch<substitute>(thread_per(y.size()), cells, of_even, Lines<float>{y, rows});
  }
};

Variant textbook() {
  return variant.job<Textbook>({"textbook", "cyclic reduction, a launch for each level"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::implicit_heat
