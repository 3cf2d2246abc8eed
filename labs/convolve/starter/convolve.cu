__constant__ float taps[] = {{{taps}}};
constexpr int tap_count = sizeof(taps) / sizeof(taps[0]);
constexpr int radius = tap_count / 2;
constexpr int block_size = 256;

// Each block copies its values into shared memory, and then sums from there.
// TODO: this kernel has three faults. Repair it, and keep the tile.
__global__ void convolve_tile(const float* values, float* result, int n) {
  __shared__ float tile[block_size];
  const int i = blockIdx.x * block_size + threadIdx.x;
  tile[threadIdx.x] = values[i];
  __syncthreads();

  float sum = 0;
  for (int j = 0; j < tap_count; ++j) sum += taps[j] * tile[i + radius - j];
  result[i] = sum;
}

// Both pointers are to n floats in device memory.
void convolve(const float* values, float* result, int n) {
  convolve_tile<<<(n + block_size - 1) / block_size, block_size>>>(values, result, n);
}
