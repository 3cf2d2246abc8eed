#include <climits>

constexpr int block_size = 256;

// Block b reduces its own block_size values, or as many as there are, and writes results[b].
__global__ void reduce_blocks(const int* values, int n, int* results) {
  __shared__ int partial[block_size];
  // TODO: load one value for each thread, halve `partial` until one is left, and store it.
}

// Reduces n values, at least one, into *result. `scratch` has room for n values. All are in device memory.
void reduce(const int* values, int n, int* result, int* scratch) {
  // TODO: this is enough only for n <= block_size.
  reduce_blocks<<<1, block_size>>>(values, n, result);
}
