constexpr int bins = 64;
constexpr int bin_width = 4;
constexpr int block_size = 256;

// TODO: this would be right if threads took turns. Check it, and read what the simulator says.
__global__ void count_values(const int* values, int n, unsigned* counts) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  if (i >= n) return;
  const int value = values[i];
  if (value >= 0 && value < bins * bin_width) counts[value / bin_width] += 1;
}

// `counts` has room for all bins, and holds rubbish at first. Both pointers are to device memory.
void histogram(const int* values, int n, unsigned* counts) {
  // TODO: start from zero.
  count_values<<<(n + block_size - 1) / block_size, block_size>>>(values, n, counts);
}
