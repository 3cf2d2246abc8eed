// A block holds a run in each thread, and goes on with their first cells in shared memory.
#pragma once

#include <algorithm>
#include <bit>

#include "algorithms/implicit_heat/run.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::implicit_heat {

inline constexpr int block_threads = 256;
inline constexpr int blocks_at_once = 3;

/// How a block's threads divide into runs and lines. Neighbouring threads hold neighbouring memory.
struct Tiling {
  bool along_rows;
  /// Of one line in a block: a power of two.
  int runs;

  /// A block of columns is at least `narrowest` wide, if the grid is, so that it reads whole sectors.
  static Tiling of(Lines<const float> lines, unsigned narrowest) {
    const unsigned wanted = std::bit_ceil(static_cast<unsigned>(ceil_div(lines.length(), run_length)));
    const unsigned across = lines.are_rows ? 1 : std::min(std::bit_ceil<unsigned>(lines.count()), narrowest);
    return {lines.are_rows, static_cast<int>(std::min(wanted, block_threads / across))};
  }

  __host__ __device__ int lines() const { return block_threads / runs; }

  /// From a thread to the one with the next run of its line.
  __device__ int stride() const { return along_rows ? 1 : lines(); }

  /// Within the block.
  __device__ RunPlace own() const {
    const auto thread = static_cast<int>(threadIdx.x);
    return along_rows ? RunPlace{thread / runs, thread % runs} : RunPlace{thread % lines(), thread / lines()};
  }

  /// Within the grid, when each block starts `advance` runs after the one before.
  __device__ RunPlace in_grid(int line_count, int advance) const {
    const unsigned across = (line_count + lines() - 1) / lines();
    return {static_cast<int>(blockIdx.x % across) * lines() + own().line,
            static_cast<int>(blockIdx.x / across) * advance + own().run};
  }

  Launch launch(Index line_count, Index run_count, Index advance) const {
    return {.blocks = ceil_div(line_count, lines()) * ceil_div(run_count, advance), .threads = block_threads};
  }
};

/// A run's first cell, once the cells on both sides of it are taken out.
struct Joint {
  Terms terms;
  float l, r;
};

/// The first run of a line in a block has none before it. The whole block calls it, once.
__device__ inline Joint join_runs(const ReducedRun& run, Tiling tiling) {
  __shared__ Terms to_next[run_levels][block_threads];
  __shared__ float links[block_threads];
#pragma unroll
  for (int level = 0; level < run_levels; ++level) to_next[level][threadIdx.x] = run.to_next[level];
  links[threadIdx.x] = run.link;
  __syncthreads();

  const bool is_first = tiling.own().run == 0;
  const int before = static_cast<int>(threadIdx.x) - tiling.stride();
  Terms terms = run.first;
#pragma unroll
  for (int level = 0; level < run_levels; ++level)
    terms = (terms + (is_first ? Terms{} : to_next[level][before])) + run.to_first[level];
  return {terms, is_first ? 0 : links[before], run.link};
}

/// For lines that fit a block. Each cell is read once and written once.
__global__ void __launch_bounds__(block_threads, blocks_at_once)
    solve_whole_lines(System system, Tiling tiling, Lines<float> to) {
  // A joint is taken out only once, so one barrier a level is enough.
  __shared__ Remains remains[block_threads];
  __shared__ float y[block_threads];

  const RunPlace at = tiling.in_grid(to.count(), tiling.runs);
  const ReducedRun run(system, at);
  Joint joint = join_runs(run, tiling);
  const auto thread = static_cast<int>(threadIdx.x);
  const int stride = tiling.stride();
  const int last_gap = at.run & -at.run;

  Interpolation kept{};
  for (int gap = 1; gap < tiling.runs; gap *= 2) {
    if (gap == last_gap) remains[thread] = take_out(joint.terms, joint.l, joint.r, kept);
    __syncthreads();
    if ((at.run & (2 * gap - 1)) == 0) {
      const Remains before = at.run == 0 ? Remains{} : remains[thread - gap * stride];
      const Remains after = remains[thread + gap * stride];
      joint = {(joint.terms + before.to_after) + after.to_before, before.link, after.link};
    }
  }

  const auto y_after = [&](int gap) { return at.run + gap < tiling.runs ? y[thread + gap * stride] : 0; };
  if (at.run == 0) y[thread] = joint.terms.x * (1 / joint.terms.e);
  __syncthreads();
  for (int gap = tiling.runs / 2; gap > 0; gap /= 2) {
    if (gap == last_gap) y[thread] = kept.between(y[thread - gap * stride], y_after(gap));
    __syncthreads();
  }
  run.store_solution(to, at, y[thread], y_after(1));
}

/// For longer lines: writes the equations of the joints. Blocks overlap by one run, which only serves the
/// next.
__global__ void __launch_bounds__(block_threads, blocks_at_once)
    write_joints(System system, Tiling tiling, Lines<float> x, Lines<float> e, Lines<float> links) {
  RunPlace at = tiling.in_grid(x.count(), tiling.runs - 1);
  --at.run;
  const Joint joint = join_runs(ReducedRun(system, at), tiling);
  if (tiling.own().run == 0 || at.line >= x.count() || at.run >= x.length()) return;
  x(at.line, at.run) = joint.terms.x;
  e(at.line, at.run) = joint.terms.e;
  links(at.line, at.run) = joint.r;
}

/// Reduces each run again, which is cheaper than having stored three numbers for each cell.
__global__ void __launch_bounds__(block_threads, blocks_at_once)
    fill_runs(System system, Tiling tiling, Lines<const float> of_joints, Lines<float> to) {
  const RunPlace at = tiling.in_grid(to.count(), tiling.runs);
  const float y_first = value_or(of_joints, at.line, at.run, 0);
  const float y_next = value_or(of_joints, at.line, at.run + 1, 0);
  ReducedRun(system, at).store_solution(to, at, y_first, y_next);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::implicit_heat
