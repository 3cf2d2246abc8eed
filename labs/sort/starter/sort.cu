constexpr int block_size = 256;

// One stage of the network, in place.
__global__ void exchange(int* keys, int n, int run, int stride) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  // TODO: find the partner. Exactly one thread of each pair puts the two keys in order.
}

// Both pointers are to n integers in device memory. `keys` must not change.
void bitonic_sort(const int* keys, int* sorted, int n) {
  cudaMemcpy(sorted, keys, n * sizeof(int), cudaMemcpyDeviceToDevice);
  const int blocks = (n + block_size - 1) / block_size;
  // TODO: launch every stage, and not only the first.
  exchange<<<blocks, block_size>>>(sorted, n, 2, 1);
}
