// Coordinate c of point p is points[p * d + c], and likewise for centres and sums. All pointers are to device
// memory.
#include <cmath>

constexpr int block_size = 256;

int blocks_for(int count) { return (count + block_size - 1) / block_size; }

// One thread for each point.
__global__ void label_point(const float* points, const float* centres, int* labels, int n, int d, int k) {
  // TODO
}

// Gives each of the n points the index of the nearest of the k centres.
void assign(const float* points, const float* centres, int* labels, int n, int d, int k) {
  label_point<<<blocks_for(n), block_size>>>(points, centres, labels, n, d, k);
}

// TODO: a kernel that adds each point to its cluster, and a kernel that divides.

// Fills `centres` and `labels`. `sums` has room for k * d values and `members` for k; both hold rubbish at
// first.
void lloyd(const float* points, const float* starts, float* centres, int* labels, float* sums, int* members,
           int n, int d, int k, int iterations) {
  cudaMemcpy(centres, starts, k * d * sizeof(float), cudaMemcpyDeviceToDevice);
  assign(points, centres, labels, n, d, k);
  // TODO: in each iteration, move the centres and assign again.
}
