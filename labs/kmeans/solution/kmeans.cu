// Coordinate c of point p is points[p * d + c], and likewise for centres and sums. All pointers are to device
// memory.
#include <cmath>

constexpr int block_size = 256;

int blocks_for(int count) { return (count + block_size - 1) / block_size; }

// One thread for each point.
__global__ void label_point(const float* points, const float* centres, int* labels, int n, int d, int k) {
  const int p = blockIdx.x * block_size + threadIdx.x;
  if (p >= n) return;
  float least = INFINITY;
  int nearest = 0;
  for (int centre = 0; centre < k; ++centre) {
    float squared = 0;
    for (int c = 0; c < d; ++c) {
      const float apart = points[p * d + c] - centres[centre * d + c];
      squared += apart * apart;
    }
    if (squared < least) {
      least = squared;
      nearest = centre;
    }
  }
  labels[p] = nearest;
}

// Gives each of the n points the index of the nearest of the k centres.
void assign(const float* points, const float* centres, int* labels, int n, int d, int k) {
  label_point<<<blocks_for(n), block_size>>>(points, centres, labels, n, d, k);
}

// One thread for each point.
__global__ void add_point(const float* points, const int* labels, float* sums, int* members, int n, int d) {
  const int p = blockIdx.x * block_size + threadIdx.x;
  if (p >= n) return;
  atomicAdd(&members[labels[p]], 1);
  for (int c = 0; c < d; ++c) atomicAdd(&sums[labels[p] * d + c], points[p * d + c]);
}

// One thread for each coordinate of each centre.
__global__ void move_centre(const float* sums, const int* members, float* centres, int d, int k) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  if (i < k * d && members[i / d] > 0) centres[i] = sums[i] / members[i / d];
}

// Fills `centres` and `labels`. `sums` has room for k * d values and `members` for k; both hold rubbish at
// first.
void lloyd(const float* points, const float* starts, float* centres, int* labels, float* sums, int* members,
           int n, int d, int k, int iterations) {
  cudaMemcpy(centres, starts, k * d * sizeof(float), cudaMemcpyDeviceToDevice);
  assign(points, centres, labels, n, d, k);
  for (int iteration = 0; iteration < iterations; ++iteration) {
    cudaMemset(sums, 0, k * d * sizeof(float));
    cudaMemset(members, 0, k * sizeof(int));
    add_point<<<blocks_for(n), block_size>>>(points, labels, sums, members, n, d);
    move_centre<<<blocks_for(k * d), block_size>>>(sums, members, centres, d, k);
    assign(points, centres, labels, n, d, k);
  }
}
