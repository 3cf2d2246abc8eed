#pragma once

#include <gpuduel/algorithms/heat.hpp>
#include <gpuduel/cuda.cuh>

namespace gpuduel::cuda::inline GPUDUEL_TARGET::heat {

struct Physics {
  float ax;
  float ay;
  Heat::Boundary boundary;
};

/// 2T is exact, so fusing it into the subtraction saves an instruction and changes no bit.
__device__ inline float diffuse(float here, float west, float east, float north, float south,
                                const Physics& physics) {
  const float dx = fmaf(-2.0F, here, east + west);
  const float dy = fmaf(-2.0F, here, south + north);
  return (here + physics.ax * dx) + physics.ay * dy;
}

__device__ inline bool on_edge(int index, int size) { return index == 0 || index == size - 1; }

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::heat
