#include <gpuduel/algorithms/heat.hpp>
#include <gpuduel/cuda.cuh>

#include <algorithm>

namespace gpuduel::cuda::inline GPUDUEL_TARGET {
namespace {

using Boundary = Heat::Boundary;

struct Physics {
  float ax;
  float ay;
  Boundary boundary;
};

/// 2T is exact, so fusing it into the subtraction saves an instruction and changes no bit.
__device__ float diffuse(float here, float west, float east, float north, float south,
                         const Physics& physics) {
  const float dx = fmaf(-2.0F, here, east + west);
  const float dy = fmaf(-2.0F, here, south + north);
  return (here + physics.ax * dx) + physics.ay * dy;
}

/// The row or column that stands in for one outside the grid. An insulated edge is a mirror: the grid and its
/// mirror image stay alike through any number of steps, so only loads need to know about edges.
__device__ int fold(int index, int size, Boundary boundary) {
  if (index >= 0 && index < size) return index;
  if (boundary == Boundary::periodic) return (index % size + size) % size;
  const int distance = index < 0 ? -1 - index : index;
  return distance / size % 2 == 0 ? distance % size : size - 1 - distance % size;
}

__device__ bool on_edge(int index, int size) { return index == 0 || index == size - 1; }

// Textbook: one thread for each cell, one launch for each step.

__global__ void step_cells(Grid<const float> from, Grid<float> to, Physics physics, int blocks_across) {
  const int x = blockIdx.x % blocks_across * blockDim.x + threadIdx.x;
  const int y = blockIdx.x / blocks_across * blockDim.y + threadIdx.y;
  if (x >= from.width || y >= from.height) return;

  if (physics.boundary == Boundary::fixed && (on_edge(x, from.width) || on_edge(y, from.height))) {
    to(y, x) = from(y, x);
    return;
  }
  const bool wraps = physics.boundary == Boundary::periodic;
  const auto before = [wraps](int index, int size) { return index > 0 ? index - 1 : (size - 1) * wraps; };
  const auto after = [wraps](int index, int size) { return index < size - 1 ? index + 1 : index * !wraps; };
  to(y, x) = diffuse(from(y, x), from(y, before(x, from.width)), from(y, after(x, from.width)),
                     from(before(y, from.height), x), from(after(y, from.height), x), physics);
}

// Tuned: a warp streams down a strip of the grid and takes each row through many steps in registers, so
// memory is read and written once for all of them. Lanes hold neighbouring columns and trade edges by
// shuffle.

#ifndef HEAT_C
#define HEAT_C 8
#define HEAT_K 12
#define HEAT_U 3
#define HEAT_W 8
#endif
constexpr int lane_cells = HEAT_C;
constexpr int most_steps = HEAT_K;
constexpr int warps_per_multiprocessor = HEAT_W;
constexpr int unrolled_rows = HEAT_U;

/// A strip's outer columns go stale, one on each side with every step. The rest are its results.
constexpr int halo_for(int steps) { return static_cast<int>(round_up(steps, 4)); }
constexpr int strip_width(int steps) { return warp_size * lane_cells - 2 * halo_for(steps); }

/// One lane's part of a row.
struct Cells {
  float at[lane_cells];
};

__device__ Cells load_cells(const Grid<const float>& grid, int y, int x, Boundary boundary) {
  const Span<const float> row = grid.row(fold(y, grid.height, boundary));
  Cells cells;
  if (x >= 0 && x + lane_cells <= grid.width) {
#pragma unroll
    for (int i = 0; i < lane_cells; i += 4) {
      const float4 four = row.as<float4>()[(x + i) / 4];
      cells.at[i] = four.x, cells.at[i + 1] = four.y, cells.at[i + 2] = four.z, cells.at[i + 3] = four.w;
    }
  } else {
#pragma unroll
    for (int i = 0; i < lane_cells; ++i) cells.at[i] = row[fold(x + i, grid.width, boundary)];
  }
  return cells;
}

/// Stores the columns in [left, right). Rows are padded, so a last vector may reach past the grid.
__device__ void store_cells(Span<float> row, int x, int left, int right, const Cells& cells) {
#pragma unroll
  for (int i = 0; i < lane_cells; i += 4) {
    if (x + i < left || x + i >= right) continue;
    row.as<float4>()[(x + i) / 4] = {cells.at[i], cells.at[i + 1], cells.at[i + 2], cells.at[i + 3]};
  }
}

__device__ Cells diffuse(const Cells& north, const Cells& here, const Cells& south, const Physics& physics) {
  const float west_of_lane = __shfl_up_sync(all_lanes, here.at[lane_cells - 1], 1);
  const float east_of_lane = __shfl_down_sync(all_lanes, here.at[0], 1);
  Cells next;
#pragma unroll
  for (int i = 0; i < lane_cells; ++i) {
    const float west = i == 0 ? west_of_lane : here.at[i - 1];
    const float east = i == lane_cells - 1 ? east_of_lane : here.at[i + 1];
    next.at[i] = diffuse(here.at[i], west, east, north.at[i], south.at[i], physics);
  }
  return next;
}

__device__ void hold_edges(Cells& next, const Cells& here, int y, int x, const Grid<float>& grid) {
#pragma unroll
  for (int i = 0; i < lane_cells; ++i) {
    if (on_edge(y, grid.height) || on_edge(x + i, grid.width)) next.at[i] = here.at[i];
  }
}

template <int steps, bool fixed_edges>
__global__ void __launch_bounds__(warp_size, warps_per_multiprocessor)
    step_strips(Grid<const float> from, Grid<float> to, Physics physics, int strips_across,
                int strip_height) {
  const int left = blockIdx.x % strips_across * strip_width(steps);
  const int right = min(left + strip_width(steps), to.width);
  const int top = blockIdx.x / strips_across * strip_height;
  const int bottom = min(top + strip_height, to.height);
  const int x = left - halo_for(steps) + lane_index() * lane_cells;

  // The two newest rows of every step. Each new row completes one row of the next step, one row higher.
  Cells north[steps] = {};
  Cells here[steps] = {};
  Cells ahead = load_cells(from, top - steps, x, physics.boundary);
#pragma unroll unrolled_rows
  for (int y = top - steps; y < bottom + steps; ++y) {
    Cells south = ahead;
    ahead = load_cells(from, y + 1, x, physics.boundary);
#pragma unroll
    for (int step = 0; step < steps; ++step) {
      Cells next = diffuse(north[step], here[step], south, physics);
      if (fixed_edges) hold_edges(next, here[step], y - step - 1, x, to);
      north[step] = here[step];
      here[step] = south;
      south = next;
    }
    if (y - steps >= top) store_cells(to.row(y - steps), x, left, right, south);
  }
}

/// Runs passes back and forth between two grids, so that the last one lands in the output.
class HeatJob : public Job<Heat> {
 public:
  HeatJob(Workspace& gpu, const Input& shapes)
      : gpu_(gpu),
        physics_{shapes.ax, shapes.ay, shapes.boundary},
        steps_(shapes.steps),
        input_(gpu.input<float>("grid", shapes.grid.shape(), rgba)),
        output_(gpu.output<float>("grid", shapes.grid.shape(), rgba)),
        spare_(gpu.scratch<float>("spare grid", shapes.grid.shape(), rgba)) {}

  void upload(const Input& input) override { input_.upload(input.grid); }
  Output download() override { return {.grid = output_.download()}; }

  void compute() override {
    int passes = 0;
    for (int left = steps_; left > 0; left -= steps_in_pass(left)) ++passes;
    if (passes == 0) gpu_.copy(output_.span(), input_);

    Grid<const float> from = input_;
    for (int left = steps_; left > 0; left -= steps_in_pass(left)) {
      const Grid<float> to = passes-- % 2 == 1 ? output_ : spare_;
      pass(from, to, steps_in_pass(left));
      from = to;
    }
  }

 protected:
  virtual int steps_in_pass(int steps_left) const = 0;
  virtual void pass(Grid<const float> from, Grid<float> to, int steps) = 0;

  Workspace& gpu_;
  Physics physics_;

 private:
  int steps_;
  Buffer<float> input_;
  Buffer<float> output_;
  Buffer<float> spare_;
};

class Textbook final : public HeatJob {
 public:
  using HeatJob::HeatJob;

 private:
  int steps_in_pass(int) const override { return 1; }

  void pass(Grid<const float> from, Grid<float> to, int) override {
    // Blocks are numbered along one axis, because a launch's second axis ends at 65,535.
    const Index across = ceil_div(to.width, 32);
    gpu_.launch<step_cells>({.blocks = across * ceil_div(to.height, 8), .threads = {32, 8}}, from, to,
                            physics_, across);
  }
};

class Tuned final : public HeatJob {
 public:
  using HeatJob::HeatJob;

 private:
  int steps_in_pass(int steps_left) const override {
    if (steps_left >= most_steps) return most_steps;
    return steps_left >= 4 ? 4 : 1;
  }

  void pass(Grid<const float> from, Grid<float> to, int steps) override {
    if (steps == most_steps) launch<most_steps>(from, to);
    if (steps == 4) launch<4>(from, to);
    if (steps == 1) launch<1>(from, to);
  }

  /// As few strips as fill the GPU once, because each one repeats 2 * steps rows of its neighbours. Short
  /// passes wait for memory and need fewer registers, so they get more.
  template <int steps>
  void launch(Grid<const float> from, Grid<float> to) {
    const Index warps = gpu_.multiprocessors() * (steps == most_steps ? warps_per_multiprocessor : 64);
    const Index across = ceil_div(to.width, strip_width(steps));
    const Index height = std::max<Index>(ceil_div(to.height, std::max<Index>(warps / across, 1)), 4);
    const Launch strips{.blocks = across * ceil_div(to.height, height), .threads = warp_size};
    if (physics_.boundary == Boundary::fixed) {
      gpu_.launch<step_strips<steps, true>>(strips, from, to, physics_, across, height);
    } else {
      gpu_.launch<step_strips<steps, false>>(strips, from, to, physics_, across, height);
    }
  }
};

}  // namespace

void add_heat(Registry& registry) {
  const std::vector<std::string> sources{"cuda_backend/algorithms/heat.cu"};
  registry.add(
      variant.job<Textbook>({"textbook", "a thread for each cell, a launch for each step", sources}));
  registry.add(
      variant.job<Tuned>({"tuned", "warps stream down strips, many steps a pass in registers", sources}));
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
