#include <climits>

constexpr int block_size = 256;

constexpr int identity = 0;                                 // {{if op=sum}}
constexpr int identity = INT_MAX;                           // {{if op=min}}
constexpr int identity = INT_MIN;                           // {{if op=max}}
__device__ int combine(int a, int b) { return a + b; }      // {{if op=sum}}
__device__ int combine(int a, int b) { return min(a, b); }  // {{if op=min}}
__device__ int combine(int a, int b) { return max(a, b); }  // {{if op=max}}

// Block b reduces its own block_size values, or as many as there are, and writes results[b].
__global__ void reduce_blocks(const int* values, int n, int* results) {
  __shared__ int partial[block_size];
  const int t = threadIdx.x;
  const int i = blockIdx.x * block_size + t;
  partial[t] = i < n ? values[i] : identity;
  for (int half = block_size / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) partial[t] = combine(partial[t], partial[t + half]);
  }
  if (t == 0) results[blockIdx.x] = partial[0];
}

// Reduces n values, at least one, into *result. `scratch` has room for n values. All are in device memory.
void reduce(const int* values, int n, int* result, int* scratch) {
  while (n > block_size) {
    const int blocks = (n + block_size - 1) / block_size;
    reduce_blocks<<<blocks, block_size>>>(values, n, scratch);
    values = scratch;
    scratch += blocks;  // The next level must not write where it reads.
    n = blocks;
  }
  reduce_blocks<<<1, block_size>>>(values, n, result);
}
