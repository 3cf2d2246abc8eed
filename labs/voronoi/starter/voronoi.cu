#include <cmath>

constexpr int block_size = 256;

// Site s is at (sites[2 * s], sites[2 * s + 1]). Cell (x, y) has its centre at (x + 0.5, y + 0.5).
__global__ void label_cell(const float* sites, int n, int* labels, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  // TODO: write the nearest site to labels[y * width + x].
}

void voronoi(const float* sites, int n, int* labels, int width, int height) {
  const dim3 threads(16, 16);
  const dim3 blocks((width + 15) / 16, (height + 15) / 16);
  label_cell<<<blocks, threads>>>(sites, n, labels, width, height);
}

using Tally = unsigned long long;

// A lottery ticket for value i: never 0, with random high bits, and with i in the low 32.
__device__ Tally ticket(int i, int round) {
  Tally mixed = (Tally(round) << 32 | i) * 0x9e3779b97f4a7c15;
  mixed = (mixed ^ mixed >> 31) * 0x9e3779b97f4a7c15;
  return (mixed >> 32 | 1) << 32 | i;
}

// Leaves in *tally the highest ticket among the values strictly between lo and hi.
__global__ void pick_between(const float* values, int n, float lo, float hi, int round, Tally* tally) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  // TODO
}

// Adds to *tally the number of values that are at most the pivot.
__global__ void count_at_most(const float* values, int n, float pivot, Tally* tally) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  // TODO
}

// Waits for the kernels so far, and copies one value to the host.
template <class T>
T fetch(const T* on_device) {
  T value{};
  cudaMemcpy(&value, on_device, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}

// Returns the k-th smallest of n values, counting from 1. `values` and the one `tally` are in device memory.
float quick_select(const float* values, int n, int k, Tally* tally) {
  const int blocks = (n + block_size - 1) / block_size;
  float lo = -INFINITY;
  float hi = INFINITY;
  // TODO: pick a pivot, count, and move lo or hi, until no value lies between them.
  return hi;
}
