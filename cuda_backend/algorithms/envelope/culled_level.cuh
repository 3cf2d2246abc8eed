// A level of many functions. Within a warp's tile most of them stay wholly below the level or wholly above
// it, so its cells run QuickSelect on the few others.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "algorithms/envelope/families.cuh"
#include "algorithms/envelope/job.cuh"
#include "primitives/point_arithmetic.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::envelope {

struct ValueRange {
  float least;
  float greatest;
};

template <Family family>
struct FunctionList {
  using Row = std::conditional_t<family == Family::plane, float4, float2>;
  Span<const Row> rows;

  __device__ int size() const { return static_cast<int>(rows.size); }

  __device__ static float value_at(Row row, float2 place) {
    if constexpr (family == Family::plane) {
      return (row.x * place.x + row.y * place.y) + row.z;
    } else {
      return squared_distance(place, row);
    }
  }

  __device__ ValueRange range_in(const Box<2>& area, int function) const {
    const Row row = rows[function];
    Box<dimensions_of(family)> box{{row.x, row.y}, {row.x, row.y}};
    if constexpr (family == Family::plane) box.low[2] = box.high[2] = row.z;
    return {FunctionsOf<family>::least(box, area), -FunctionsOf<family, true>::least(box, area)};
  }
};

/// Of the whole warp.
__device__ inline int sum_in_warp(int mine) {
  return reduce_warp([](int a, int b) { return a + b; }, mine);
}

/// In the area, the level lies between the k-th of the functions' least values and the k-th of their
/// greatest. The warp finds the keys of both, a bit at a time.
template <Family family>
__device__ ValueRange range_of_level(FunctionList<family> functions, const Box<2>& area, int rank) {
  Key least = 0;
  Key greatest = 0;
  for (Key bit = sign_bit; bit != 0; bit /= 2) {
    int below_least = 0;
    int below_greatest = 0;
    for (int function = lane_index(); function < functions.size(); function += warp_size) {
      const ValueRange range = functions.range_in(area, function);
      if (ordered_key(range.least) < (least | bit)) ++below_least;
      if (ordered_key(range.greatest) < (greatest | bit)) ++below_greatest;
    }
    if (sum_in_warp(below_least) < rank) least |= bit;
    if (sum_in_warp(below_greatest) < rank) greatest |= bit;
  }
  return {value_of_key<float>(least), value_of_key<float>(greatest)};
}

/// One cell's bracket, and what the present pass has found.
class QuickSelect {
 public:
  __device__ bool is_settled() const { return pivot_ == high_; }
  __device__ float level() const { return high_; }

  __device__ void take(float value) {
    if (low_ < value && value < pivot_) below_ = value;
    if (pivot_ < value && value < high_) above_ = value;
    if (value <= pivot_) ++count_;
  }

  /// The pivot becomes one end, and a value between the ends the pivot.
  __device__ void narrow(int rank) {
    const bool is_high_enough = count_ >= rank;
    low_ = is_high_enough ? low_ : pivot_;
    high_ = is_high_enough ? pivot_ : high_;
    pivot_ = is_high_enough ? below_ : above_;
    below_ = pivot_;
    above_ = high_;
    count_ = 0;
  }

 private:
  float low_ = -beyond;
  float pivot_ = -beyond;
  float high_ = beyond;
  /// The next pivot for either outcome of the count. With no value in between, it is the upper end.
  float below_ = -beyond;
  float above_ = beyond;
  int count_ = 0;
};

template <Family family>
__global__ void fill_level(Span<const float> xs, Span<const float> ys, FunctionList<family> functions,
                           int rank, float unscale, Grid<float> field, Span<int> most_passes) {
  const WarpTile tile(xs, ys);
  const ValueRange limits = range_of_level(functions, tile.area(), rank);
  int wholly_below = 0;
  for (int function = lane_index(); function < functions.size(); function += warp_size) {
    if (functions.range_in(tile.area(), function).greatest < limits.least) ++wholly_below;
  }
  const int rank_among_candidates = rank - sum_in_warp(wholly_below);
  const auto is_candidate = [&](int function) {
    if (function >= functions.size()) return false;
    const ValueRange range = functions.range_in(tile.area(), function);
    return range.least <= limits.greatest && range.greatest >= limits.least;
  };

  // Every pass but the first uses up a value. Testing 32 functions again costs about as much as trying one,
  // so no list of candidates is kept.
  QuickSelect cells[WarpTile::cells_per_lane];
  int passes = 0;
  for (bool is_open = true; is_open && passes <= functions.size(); ++passes) {
    for (int first = 0; first < functions.size(); first += warp_size) {
      unsigned candidates = __ballot_sync(all_lanes, is_candidate(first + lane_index()));
      for (; candidates != 0; candidates &= candidates - 1) {
        const auto row = functions.rows[first + __ffs(candidates) - 1];
#pragma unroll
        for (int cell = 0; cell < WarpTile::cells_per_lane; ++cell)
          cells[cell].take(functions.value_at(row, tile.centre(cell)));
      }
    }
    bool is_own_open = false;
#pragma unroll
    for (QuickSelect& cell : cells) {
      cell.narrow(rank_among_candidates);
      is_own_open |= !cell.is_settled();
    }
    is_open = __any_sync(all_lanes, is_own_open);
  }

#pragma unroll
  for (int cell = 0; cell < WarpTile::cells_per_lane; ++cell) {
    if (tile.has(cell)) field(tile.row(cell), tile.column()) = shown(family, cells[cell].level(), unscale);
  }
  if (lane_index() == 0) atomicMax(&most_passes[0], passes);
}

template <Family family>
class CulledLevel final : public FieldJob {
 public:
  CulledLevel(Workspace& gpu, const Input& shapes, Index tiles_per_launch)
      : FieldJob(gpu, shapes),
        rank_(rank_of(shapes)),
        band_rows_(WarpTile::side * ceil_div(tiles_per_launch, ceil_div(xs_.size(), WarpTile::side))),
        most_passes_(gpu.scratch<int>("most passes", {1})) {}

 private:
  void fill_field() override {
    const FunctionList<family> functions{functions_.span().template as<typename FunctionList<family>::Row>()};
    gpu_.fill_bytes(most_passes_.span());
    const Grid<float> field = field_;
    for (Index top = 0; top < field.height; top += band_rows_) {
      const Index rows = std::min(band_rows_, field.height - top);
      const Grid<float> band{field.data + top * field.pitch, field.width, static_cast<int>(rows),
                             field.pitch};
      gpu_.launch<fill_level<family>>(WarpTile::launch_for(field.width, rows), xs_,
                                      ys_.span().subspan(top, rows), functions, rank_, unscale_, band,
                                      most_passes_);
    }
    passes_ = gpu_.read(most_passes_.span())[0];
  }

  Index rank_;
  Index band_rows_;
  Buffer<int> most_passes_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::envelope
