// Kernels whose counts can be worked out by hand.
#include "parts.hpp"

namespace {

__global__ void gather(const float* in, float* out, int stride, int shift) {
  out[threadIdx.x] = in[threadIdx.x * stride + shift];
}

__global__ void copy_fours(const float4* in, float4* out) { out[threadIdx.x] = in[threadIdx.x]; }

template <int padding>
__global__ void transpose(float* out) {
  __shared__ float tile[32][32 + padding];
  tile[threadIdx.y][threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

__global__ void broadcast(double* out) {
  __shared__ double wide[32];
  wide[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = wide[0];
}

__global__ void add_in_some_lanes(int* total, int every, int rounds) {
  if (threadIdx.x % every != 0) return;
  for (int round = 0; round < rounds; ++round) atomicAdd(total, 1);
}

}  // namespace

void run_counted() {
  const float* const in = zeros<float>(64 * 32);
  auto* const out = zeros<float>(1024);
  gather<<<1, 64>>>(in, out, 1, 0);
  gather<<<1, 64>>>(in, out, 1, 1);
  gather<<<1, 64>>>(in, out, 32, 0);
  copy_fours<<<1, 32>>>(zeros<float4>(32), zeros<float4>(32));
  transpose<0><<<1, dim3(32, 32)>>>(out);
  transpose<1><<<1, dim3(32, 32)>>>(out);
  broadcast<<<1, 32>>>(zeros<double>(32));
  add_in_some_lanes<<<2, 64>>>(zeros(1), 1, 100);
  add_in_some_lanes<<<2, 64, 40'000>>>(zeros(1), 4, 100);

  cudaEvent_t event = nullptr;
  cudaEventCreate(&event);
  cudaEventRecord(event);
  for (int i = 0; i < 2; ++i) {
    float milliseconds = 0;
    cudaEventElapsedTime(&milliseconds, event, event);
  }
}
