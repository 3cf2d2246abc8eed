// Adds up a list, with two mistakes for `gpuduel sim sum.cu --profile` to find: a race, which can lose a
// block's sum on a GPU, and loads that waste memory traffic. The comments say how to mend each.
#include <cstdio>

constexpr int blocks = 4, threads = 64, each = 8, n = blocks * threads * each;

__global__ void add_up(const int* values, int* total) {
  __shared__ int sums[threads];
  const int t = threadIdx.x;
  const int* own = values + blockIdx.x * threads * each;

  // Neighbouring threads read far apart. With own[i * threads + t] they would read side by side.
  int sum = 0;
  for (int i = 0; i < each; ++i) sum += own[t * each + i];
  sums[t] = sum;

  for (int half = threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) sums[t] += sums[t + half];
  }
  // Blocks may do this at the same time, so it takes atomicAdd(total, sums[0]).
  if (t == 0) *total += sums[0];
}

int main() {
  int *values, *total;
  cudaMallocManaged(&values, n * sizeof(int));
  cudaMallocManaged(&total, sizeof(int));
  for (int i = 0; i < n; ++i) values[i] = 1;
  *total = 0;

  add_up<<<blocks, threads>>>(values, total);
  cudaDeviceSynchronize();
  printf("%d ones add up to %d\n", n, *total);

  cudaFree(values);
  cudaFree(total);
}
