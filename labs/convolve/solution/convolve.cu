__constant__ float taps[] = {{{taps}}};
constexpr int tap_count = sizeof(taps) / sizeof(taps[0]);
constexpr int radius = tap_count / 2;
constexpr int block_size = 256;

// Value i, which may lie outside the list.
__device__ float value_at(const float* values, int n, int i) {
  return i >= 0 && i < n ? values[i] : 0;  // {{if boundary=zero}}
  return values[min(max(i, 0), n - 1)];    // {{if boundary=clamp}}
}

// Each block copies its values and their halo into shared memory, and then sums from there.
__global__ void convolve_tile(const float* values, float* result, int n) {
  constexpr int tile_size = block_size + 2 * radius;
  __shared__ float tile[tile_size];
  const int first = blockIdx.x * block_size;
  for (int slot = threadIdx.x; slot < tile_size; slot += block_size)
    tile[slot] = value_at(values, n, first - radius + slot);
  __syncthreads();

  const int i = first + threadIdx.x;
  if (i >= n) return;
  const int own_slot = threadIdx.x + radius;
  float sum = 0;
  for (int j = 0; j < tap_count; ++j) sum += taps[j] * tile[own_slot + radius - j];
  result[i] = sum;
}

// Both pointers are to n floats in device memory.
void convolve(const float* values, float* result, int n) {
  convolve_tile<<<(n + block_size - 1) / block_size, block_size>>>(values, result, n);
}
