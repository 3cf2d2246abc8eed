// A first course's CUDA, with nothing of gpuduel's in it. nvcc builds it as it is.
#include <cuda_runtime.h>
#include <device_launch_parameters.h>

#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                               \
  if (const cudaError_t status = (call); status != cudaSuccess) { \
    printf("%s: %s\n", #call, cudaGetErrorString(status));        \
    exit(1);                                                      \
  }

__constant__ float weights[3];

__global__ void greet(const char* unused) {
  if (threadIdx.x == 3 && unused == nullptr) printf("hello from thread %u\n", threadIdx.x);
}

namespace course {

template <class T, int threads>
__global__ void sum(const T* values, int count, T* total) {
  extern __shared__ T partial[];
  const int i = blockIdx.x * threads + threadIdx.x;
  partial[threadIdx.x] = i < count ? values[i] : 0;
  for (int half = threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  if (threadIdx.x == 0) atomicAdd(total, partial[0]);
}

}  // namespace course

template <class T>
__global__ void blur(const T* from, T* to, int count) {
  const int i = threadIdx.x;
  to[i] = 0;
#pragma unroll
  for (int k = 0; k < 3; ++k) to[i] += weights[k] * from[max(0, min(i + k - 1, count - 1))];
}

__global__ void transpose(int* matrix) {
  static __shared__ int tile[2][3];
  tile[threadIdx.y][threadIdx.x] = matrix[threadIdx.y * 3 + threadIdx.x];
  __syncthreads();
  matrix[threadIdx.x * 2 + threadIdx.y] = tile[threadIdx.y][threadIdx.x];
}

int main() {
  greet<<<1, 8>>>(NULL);  // NOLINT(modernize-use-nullptr): students write it
  CHECK(cudaDeviceSynchronize());

  int values[1000];
  for (int i = 0; i < 1000; ++i) values[i] = i;
  int* on_device = nullptr;
  CHECK(cudaMalloc(&on_device, 1001 * sizeof(int)));
  CHECK(cudaMemcpy(on_device, values, sizeof values, cudaMemcpyHostToDevice));
  CHECK(cudaMemset(on_device + 1000, 0, sizeof(int)));

  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  CHECK(cudaEventRecord(start));
  course::sum<int, 128> < < < (1000 + 127) >> 7, 128,
      128 * sizeof(int) >>> (on_device, 1000, on_device + 1000);
  CHECK(cudaGetLastError());
  CHECK(cudaEventRecord(stop));
  CHECK(cudaEventSynchronize(stop));
  float milliseconds = -1;
  CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
  CHECK(cudaMemcpy(values, on_device + 1000, sizeof(int), cudaMemcpyDeviceToHost));
  if (milliseconds >= 0) printf("sum %d\n", values[0]);

  const float bell[] = {0.25F, 0.5F, 0.25F};
  float* line = nullptr;
  CHECK(cudaMemcpyToSymbol(weights, bell, sizeof bell));
  CHECK(cudaMallocManaged(&line, 10 * sizeof(float)));
  for (int i = 0; i < 5; ++i) line[i] = i == 2 ? 4 : 0;
  blur<<<1, 5>>>(line, line + 5, 5);
  CHECK(cudaDeviceSynchronize());
  printf("blurred %g %g %g %g %g\n", line[5], line[6], line[7], line[8], line[9]);

  transpose<<<1, dim3(3, 2), 0, nullptr>>>(on_device);
  CHECK(cudaMemcpy(values, on_device, 6 * sizeof(int), cudaMemcpyDeviceToHost));
  printf("transposed %d %d %d %d %d %d\n", values[0], values[1], values[2], values[3], values[4], values[5]);
  puts("<<<1, 1>>>");

  CHECK(cudaEventDestroy(start));
  CHECK(cudaEventDestroy(stop));
  CHECK(cudaFree(line));
  CHECK(cudaFree(on_device));
}
