// Kernels that race in shared memory, and twins that do not, for comparing the simulator's verdicts with
// those of compute-sanitizer's racecheck. All stay in bounds and end, whatever they read.
#include <cuda_pipeline.h>

#include <cstdlib>

constexpr int threads = 64;
constexpr unsigned all_lanes = 0xffffffff;

__global__ void reverse_without_barrier(int* out) {
  __shared__ int s[threads];
  s[threadIdx.x] = threadIdx.x;
  out[threadIdx.x] = s[threads - 1 - threadIdx.x];
}

__global__ void reverse_with_barrier(int* out) {
  __shared__ int s[threads];
  s[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = s[threads - 1 - threadIdx.x];
}

__global__ void refill_too_early(int* out) {
  __shared__ int s[threads];
  int sum = 0;
  for (int round = 0; round < 3; ++round) {
    s[threadIdx.x] = round + threadIdx.x;
    __syncthreads();
    sum += s[threadIdx.x ^ 32];
  }
  out[threadIdx.x] = sum;
}

__global__ void refill_after_barrier(int* out) {
  __shared__ int s[threads];
  int sum = 0;
  for (int round = 0; round < 3; ++round) {
    s[threadIdx.x] = round + threadIdx.x;
    __syncthreads();
    sum += s[threadIdx.x ^ 32];
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}

__global__ void scan_in_place(int* out) {
  __shared__ int s[threads];
  s[threadIdx.x] = 1;
  for (unsigned step = 1; step < threads; step *= 2) {
    __syncthreads();
    if (threadIdx.x >= step) s[threadIdx.x] += s[threadIdx.x - step];
  }
  out[threadIdx.x] = s[threadIdx.x];
}

__global__ void reduce_in_lockstep(int* out) {
  __shared__ volatile int s[threads];
  s[threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  for (int half = 32; half > 0; half /= 2) s[threadIdx.x] = s[threadIdx.x] + s[threadIdx.x + half];
  out[threadIdx.x] = s[threadIdx.x];
}

__global__ void reduce_with_syncwarp(int* out) {
  __shared__ int s[threads];
  s[threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  for (int half = 32; half > 0; half /= 2) {
    const int sum = s[threadIdx.x] + s[threadIdx.x + half];
    __syncwarp();
    s[threadIdx.x] = sum;
    __syncwarp();
  }
  out[threadIdx.x] = s[threadIdx.x];
}

__global__ void syncwarp_between_warps(int* out) {
  __shared__ int s[threads];
  s[threadIdx.x] = threadIdx.x;
  __syncwarp();
  out[threadIdx.x] = s[threadIdx.x ^ 32];
}

__global__ void syncwarp_of_own_half(int* out) {
  __shared__ int s[threads];
  s[threadIdx.x] = threadIdx.x;
  __syncwarp(threadIdx.x % 32 < 16 ? 0xffff : 0xffff0000);
  out[threadIdx.x] = s[threadIdx.x ^ 8];
}

__global__ void syncwarp_of_wrong_half(int* out) {
  __shared__ int s[threads];
  s[threadIdx.x] = threadIdx.x;
  __syncwarp(threadIdx.x % 32 < 16 ? 0xffff : 0xffff0000);
  out[threadIdx.x] = s[threadIdx.x ^ 16];
}

__global__ void shuffle_as_barrier(int* out) {
  __shared__ int s[threads];
  s[threadIdx.x] = threadIdx.x;
  const int other = __shfl_xor_sync(all_lanes, threadIdx.x, 1);
  out[threadIdx.x] = s[other];
}

__global__ void count_plainly(int* out) {
  __shared__ int bins[4];
  if (threadIdx.x < 4) bins[threadIdx.x] = 0;
  __syncthreads();
  ++bins[threadIdx.x % 4];
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x % 4];
}

__global__ void count_atomically(int* out) {
  __shared__ int bins[4];
  if (threadIdx.x < 4) bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[threadIdx.x % 4], 1);
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x % 4];
}

__global__ void count_before_clearing(int* out) {
  __shared__ int bins[4];
  if (threadIdx.x < 4) bins[threadIdx.x] = 0;
  atomicAdd(&bins[threadIdx.x % 4], 1);
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x % 4];
}

__global__ void write_different_values(int* out) {
  __shared__ int last;
  last = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = last;
}

__global__ void write_one_value(int* out) {
  __shared__ int found[2];
  if (threadIdx.x < 2) found[threadIdx.x] = 0;
  __syncthreads();
  found[threadIdx.x % 2] = 1;
  __syncthreads();
  out[threadIdx.x] = found[threadIdx.x / 32];
}

__global__ void write_neighbouring_bytes(int* out) {
  __shared__ unsigned char letters[threads];
  letters[threadIdx.x] = static_cast<unsigned char>(threadIdx.x);
  __syncthreads();
  out[threadIdx.x] = letters[threads - 1 - threadIdx.x];
}

__global__ void copy_without_barrier(int* out) {
  __shared__ int s[threads];
  __pipeline_memcpy_async(&s[threadIdx.x], &out[threads + threadIdx.x], sizeof(int));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  out[threadIdx.x] = s[threadIdx.x ^ 32];
}

__global__ void copy_with_barrier(int* out) {
  __shared__ int s[threads];
  __pipeline_memcpy_async(&s[threadIdx.x], &out[threads + threadIdx.x], sizeof(int));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x ^ 32];
}

int main() {
  int* out = nullptr;
  cudaMalloc(&out, 2 * threads * sizeof(int));
  cudaMemset(out, 0, 2 * threads * sizeof(int));
  reverse_without_barrier<<<1, threads>>>(out);
  reverse_with_barrier<<<1, threads>>>(out);
  refill_too_early<<<1, threads>>>(out);
  refill_after_barrier<<<1, threads>>>(out);
  scan_in_place<<<1, threads>>>(out);
  reduce_in_lockstep<<<1, threads>>>(out);
  reduce_with_syncwarp<<<1, threads>>>(out);
  syncwarp_between_warps<<<1, threads>>>(out);
  syncwarp_of_own_half<<<1, threads>>>(out);
  syncwarp_of_wrong_half<<<1, threads>>>(out);
  shuffle_as_barrier<<<1, threads>>>(out);
  count_plainly<<<1, threads>>>(out);
  count_atomically<<<1, threads>>>(out);
  count_before_clearing<<<1, threads>>>(out);
  write_different_values<<<1, threads>>>(out);
  write_one_value<<<1, threads>>>(out);
  write_neighbouring_bytes<<<1, threads>>>(out);
  copy_without_barrier<<<1, threads>>>(out);
  copy_with_barrier<<<1, threads>>>(out);
  return cudaDeviceSynchronize() == cudaSuccess ? EXIT_SUCCESS : EXIT_FAILURE;
}
