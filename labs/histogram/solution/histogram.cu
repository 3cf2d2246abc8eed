constexpr int bins = 64;
constexpr int bin_width = 4;
constexpr int block_size = 256;
constexpr int values_per_block = 8 * block_size;

// Each block counts its share in a copy of its own, and then adds that copy to the result.
__global__ void count_values(const int* values, int n, unsigned* counts) {
  __shared__ unsigned own[bins];
  const int t = threadIdx.x;
  if (t < bins) own[t] = 0;
  __syncthreads();
  for (int i = blockIdx.x * block_size + t; i < n; i += gridDim.x * block_size) {
    const int value = values[i];
    if (value >= 0 && value < bins * bin_width) atomicAdd(&own[value / bin_width], 1);
  }
  __syncthreads();
  if (t < bins) atomicAdd(&counts[t], own[t]);
}

// `counts` has room for all bins, and holds rubbish at first. Both pointers are to device memory.
void histogram(const int* values, int n, unsigned* counts) {
  cudaMemset(counts, 0, bins * sizeof(unsigned));
  count_values<<<(n + values_per_block - 1) / values_per_block, block_size>>>(values, n, counts);
}
