// A run: 16 neighbouring cells of a line, in one thread's registers. The first four levels of cyclic
// reduction take out all but its first cell, and need nothing from other threads.
#pragma once

#include "algorithms/implicit_heat/job.cuh"
#include "primitives/four.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::implicit_heat {

inline constexpr int run_levels = 4;
inline constexpr int run_length = 1 << run_levels;

/// The x and e of an equation, which a neighbour takes in by the same weight.
struct alignas(8) Terms {
  float x, e;

  __device__ Terms operator+(Terms more) const { return {x + more.x, e + more.e}; }
};

/// What a cell that is taken out keeps, to find its y from its neighbours'.
struct Interpolation {
  float own, a, b;

  __device__ float between(float before, float after) const { return (own + a * before) + b * after; }
};

/// What it leaves to those neighbours.
struct Remains {
  Terms to_before, to_after;
  float link;
};

__device__ inline Remains take_out(Terms cell, float l, float r, Interpolation& kept) {
  const float t = 1 / ((cell.e + l) + r);
  const float a = l * t;
  const float b = r * t;
  kept = {t * cell.x, a, b};
  return {{a * cell.x, a * cell.e}, {b * cell.x, b * cell.e}, a * r};
}

/// The equations of all lines. Those of the grid itself have no `e`, and conductivities for `links`.
struct System {
  Lines<const float> x;
  Grid<const float> e;
  Grid<const float> links;
  float rate = 0;
};

/// Where a thread works. It may lie outside the grid, and then sees cells that are linked to nothing.
struct RunPlace {
  int line;
  int run;
};

/// Rows must start on 16-byte borders.
__device__ inline void load_run(Lines<const float> lines, RunPlace at, float outside,
                                float (&values)[run_length]) {
  const int first = at.run * run_length;
  const int count = at.run >= 0 && at.line < lines.count() ? lines.length() - first : 0;
  if (lines.are_rows && count >= run_length) {
    const auto fours = lines.grid.row(at.line).subspan(first, run_length).as<Four<float>>();
#pragma unroll
    for (int i = 0; i < run_length; i += 4) {
      const Four<float> four = fours[i / 4];
#pragma unroll
      for (int j = 0; j < 4; ++j) values[i + j] = four.at[j];
    }
  } else {
#pragma unroll
    for (int i = 0; i < run_length; ++i) values[i] = i < count ? lines(at.line, first + i) : outside;
  }
}

__device__ inline void store_run(Lines<float> lines, RunPlace at, const float (&values)[run_length + 1]) {
  const int first = at.run * run_length;
  const int count = at.line < lines.count() ? lines.length() - first : 0;
  if (lines.are_rows && count >= run_length) {
    const auto fours = lines.grid.row(at.line).subspan(first, run_length).as<Four<float>>();
#pragma unroll
    for (int i = 0; i < run_length; i += 4)
      fours[i / 4] = {{values[i], values[i + 1], values[i + 2], values[i + 3]}};
  } else {
#pragma unroll
    for (int i = 0; i < run_length; ++i) {
      if (i < count) lines(at.line, first + i) = values[i];
    }
  }
}

/// Also `outside` for a cell before the first.
__device__ inline float value_or(Lines<const float> lines, int line, int i, float outside) {
  return line < lines.count() && i >= 0 && i < lines.length() ? lines(line, i) : outside;
}

struct ReducedRun {
  Terms first;
  /// From the first cell to that of the next run.
  float link;
  /// What each level leaves to those two cells. Rounding makes their order matter, so they stay apart.
  Terms to_first[run_levels];
  Terms to_next[run_levels];
  Interpolation kept[run_length];

  __device__ ReducedRun(const System& system, RunPlace at) {
    Terms cells[run_length];
    float links[run_length];
    load(system, at, cells, links);
#pragma unroll
    for (int level = 0; level < run_levels; ++level) {
      const int gap = 1 << level;
#pragma unroll
      for (int i = 1; i < run_length; ++i) {
        if (i % (2 * gap) != gap) continue;
        const Remains remains = take_out(cells[i], links[i - gap], links[i], kept[i]);
        links[i - gap] = remains.link;
        if (i == gap) {
          to_first[level] = remains.to_before;
        } else {
          cells[i - gap] = cells[i - gap] + remains.to_before;
        }
        if (i + gap == run_length) {
          to_next[level] = remains.to_after;
        } else {
          cells[i + gap] = cells[i + gap] + remains.to_after;
        }
      }
    }
    first = cells[0];
    link = links[0];
  }

  /// Given the y of the first cell, and of the next run's.
  __device__ void store_solution(Lines<float> to, RunPlace at, float y_first, float y_next) const {
    float y[run_length + 1];
    y[0] = y_first;
    y[run_length] = y_next;
#pragma unroll
    for (int level = run_levels - 1; level >= 0; --level) {
      const int gap = 1 << level;
#pragma unroll
      for (int i = 1; i < run_length; ++i) {
        if (i % (2 * gap) == gap) y[i] = kept[i].between(y[i - gap], y[i + gap]);
      }
    }
    store_run(to, at, y);
  }

 private:
  __device__ static void load(const System& system, RunPlace at, Terms (&cells)[run_length],
                              float (&links)[run_length]) {
    const Lines<const float> link_lines{system.links, system.x.are_rows};
    float x[run_length];
    float e[run_length];
    load_run(system.x, at, 0, x);
    load_run(link_lines, at, 0, links);
    if (system.e.data == nullptr) {
      const float beyond = value_or(link_lines, at.line, (at.run + 1) * run_length, 0);
#pragma unroll
      for (int i = 0; i < run_length; ++i) {
        e[i] = 1;
        links[i] = system.rate * fminf(links[i], i + 1 < run_length ? links[i + 1] : beyond);
      }
    } else {
      load_run({system.e, system.x.are_rows}, at, 1, e);
    }
#pragma unroll
    for (int i = 0; i < run_length; ++i) cells[i] = {x[i], e[i]};
  }
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::implicit_heat
