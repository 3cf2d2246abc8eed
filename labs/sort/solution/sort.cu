constexpr int block_size = 256;

// One stage of the network, in place.
__global__ void exchange(int* keys, int n, int run, int stride) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  const int partner = stride == run / 2 ? i ^ (run - 1) : i ^ stride;
  if (partner < i || partner >= n) return;
  const int first = keys[i];
  const int second = keys[partner];
  keys[i] = min(first, second);
  keys[partner] = max(first, second);
}

// Both pointers are to n integers in device memory. `keys` must not change.
void bitonic_sort(const int* keys, int* sorted, int n) {
  cudaMemcpy(sorted, keys, n * sizeof(int), cudaMemcpyDeviceToDevice);
  const int blocks = (n + block_size - 1) / block_size;
  for (int run = 2; run / 2 < n; run *= 2) {
    for (int stride = run / 2; stride > 0; stride /= 2)
      exchange<<<blocks, block_size>>>(sorted, n, run, stride);
  }
}
