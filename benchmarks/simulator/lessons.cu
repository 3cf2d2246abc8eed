// The lessons' kernels as an ordinary program, for comparing the simulator's counts with Nsight Compute's.
// With an argument, it runs a few of them at a size that is worth timing.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>

constexpr int block_size = 256;
constexpr int tile = 32;

// Coalescing.

template <int stride, int shift>
__global__ void gather(const float* in, float* out) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  out[i] = in[i * stride + shift];
}

__global__ void copy_fours(const float4* in, float4* out) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  out[i] = in[i];
}

__global__ void sum_points(const float* points, float* out, int point_step, int axis_step, int axes) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  float sum = 0;
  for (int axis = 0; axis < axes; ++axis) sum += points[i * point_step + axis * axis_step];
  out[i] = sum;
}

// Bank conflicts.

__global__ void transpose_directly(const float* in, float* out, int side) {
  const int x = blockIdx.x * tile + threadIdx.x;
  const int y = blockIdx.y * tile + threadIdx.y;
  out[x * side + y] = in[y * side + x];
}

template <int padding>
__global__ void transpose_tiles(const float* in, float* out, int side) {
  __shared__ float staged[tile][tile + padding];
  const int left = blockIdx.x * tile;
  const int top = blockIdx.y * tile;
  staged[threadIdx.y][threadIdx.x] = in[(top + threadIdx.y) * side + left + threadIdx.x];
  __syncthreads();
  out[(left + threadIdx.y) * side + top + threadIdx.x] = staged[threadIdx.x][threadIdx.y];
}

/// One warp loads element `lane / divisor % modulus * stride` of a shared array.
template <class T, int divisor, int modulus, int stride>
__global__ void load_shared(const T* in, T* out) {
  __shared__ T staged[128];
  for (int i = 0; i < 4; ++i) staged[32 * i + threadIdx.x] = in[32 * i + threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = staged[threadIdx.x / divisor % modulus * stride];
}

// Tiling.

template <bool is_swapped>
__global__ void multiply_directly(const float* a, const float* b, float* product, int side) {
  const int x = blockIdx.x * tile + (is_swapped ? threadIdx.y : threadIdx.x);
  const int y = blockIdx.y * tile + (is_swapped ? threadIdx.x : threadIdx.y);
  float sum = 0;
  for (int k = 0; k < side; ++k) sum += a[y * side + k] * b[k * side + x];
  product[y * side + x] = sum;
}

template <int padding>
__global__ void multiply_tiles(const float* a, const float* b, float* product, int side) {
  __shared__ float of_a[tile][tile + padding];
  __shared__ float of_b[tile][tile + padding];
  const int x = blockIdx.x * tile + threadIdx.x;
  const int y = blockIdx.y * tile + threadIdx.y;
  float sum = 0;
  for (int first = 0; first < side; first += tile) {
    of_a[threadIdx.y][threadIdx.x] = a[y * side + first + threadIdx.x];
    of_b[threadIdx.y][threadIdx.x] = b[(first + threadIdx.y) * side + x];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += of_a[threadIdx.y][k] * of_b[k][threadIdx.x];
    __syncthreads();
  }
  product[y * side + x] = sum;
}

// Divergence, and the ladder of reductions.

enum class Pairing { divergent, strided, sequential };

template <Pairing pairing>
__device__ void add_pairs(const float* in, float* out) {
  __shared__ float partial[block_size];
  const unsigned t = threadIdx.x;
  partial[t] = in[blockIdx.x * block_size + t];
  __syncthreads();
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    if constexpr (pairing == Pairing::divergent) {
      if (t % (2 * step) == 0) partial[t] += partial[t + step];
    } else if constexpr (pairing == Pairing::strided) {
      if (2 * step * t < blockDim.x) partial[2 * step * t] += partial[2 * step * t + step];
    } else {
      const unsigned half = blockDim.x / (2 * step);
      if (t < half) partial[t] += partial[t + half];
    }
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = partial[0];
}

__global__ void reduce_divergent(const float* in, float* out) { add_pairs<Pairing::divergent>(in, out); }
__global__ void reduce_strided(const float* in, float* out) { add_pairs<Pairing::strided>(in, out); }
__global__ void reduce_sequential(const float* in, float* out) { add_pairs<Pairing::sequential>(in, out); }

__global__ void reduce_shuffling(const float* in, float* out, int count) {
  __shared__ float of_warps[block_size / 32];
  float sum = 0;
  for (int i = blockIdx.x * block_size + threadIdx.x; i < count; i += gridDim.x * block_size) sum += in[i];
  for (int half = 16; half > 0; half /= 2) sum += __shfl_down_sync(~0U, sum, half);
  if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x < block_size / 32) atomicAdd(out, of_warps[threadIdx.x]);
}

template <int run_length>
__global__ void branch(const float* in, float* out, int rounds) {
  float value = in[threadIdx.x];
  if (threadIdx.x / run_length % 2 == 0) {
    for (int i = 0; i < rounds; ++i) value = value * value + 0.25F;
  } else {
    for (int i = 0; i < rounds; ++i) value = 0.5F - value * 0.75F;
  }
  out[threadIdx.x] = value;
}

namespace {

constexpr int most_values = 1 << 22;

float* zeros() {
  float* values = nullptr;
  cudaMalloc(&values, most_values * sizeof(float));
  cudaMemset(values, 0, most_values * sizeof(float));
  return values;
}

template <class T>
void load_in_each_pattern(const float* values, float* results) {
  const auto* const in = reinterpret_cast<const T*>(values);
  auto* const out = reinterpret_cast<T*>(results);
  load_shared<T, 1, 32, 1><<<1, 32>>>(in, out);
  load_shared<T, 1, 32, 2><<<1, 32>>>(in, out);
  load_shared<T, 32, 1, 1><<<1, 32>>>(in, out);
  load_shared<T, 2, 32, 1><<<1, 32>>>(in, out);
  load_shared<T, 1, 2, 1><<<1, 32>>>(in, out);
  load_shared<T, 1, 8, 1><<<1, 32>>>(in, out);
}

void run_small(const float* in, float* out) {
  gather<1, 0><<<4, block_size>>>(in, out);
  gather<1, 1><<<4, block_size>>>(in, out);
  gather<2, 0><<<4, block_size>>>(in, out);
  gather<32, 0><<<4, block_size>>>(in, out);
  copy_fours<<<4, block_size>>>(reinterpret_cast<const float4*>(in), reinterpret_cast<float4*>(out));
  sum_points<<<4, block_size>>>(in, out, 4, 1, 4);
  sum_points<<<4, block_size>>>(in, out, 1, 1024, 4);

  const dim3 blocks(2, 2);
  const dim3 threads(tile, tile);
  transpose_directly<<<blocks, threads>>>(in, out, 64);
  transpose_tiles<0><<<blocks, threads>>>(in, out, 64);
  transpose_tiles<1><<<blocks, threads>>>(in, out, 64);
  load_in_each_pattern<float>(in, out);
  load_in_each_pattern<double>(in, out);
  load_in_each_pattern<float4>(in, out);

  multiply_directly<false><<<blocks, threads>>>(in, in, out, 64);
  multiply_directly<true><<<blocks, threads>>>(in, in, out, 64);
  multiply_tiles<0><<<blocks, threads>>>(in, in, out, 64);
  multiply_tiles<1><<<blocks, threads>>>(in, in, out, 64);

  reduce_divergent<<<4, block_size>>>(in, out);
  reduce_strided<<<4, block_size>>>(in, out);
  reduce_sequential<<<4, block_size>>>(in, out);
  reduce_shuffling<<<4, block_size>>>(in, out, 10'000);
  branch<1><<<1, block_size>>>(in, out, 1000);
  branch<32><<<1, block_size>>>(in, out, 1000);
}

/// Prints the name and the least processor time of three runs, in milliseconds.
template <class Launch>
void measure(const char* name, Launch launch) {
  double least = 1e30;
  for (int repeat = 0; repeat < 3; ++repeat) {
    const std::clock_t start = std::clock();
    launch();
    const double milliseconds = 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    least = std::min(least, milliseconds);
  }
  printf("%s %g\n", name, least);
}

void run_large(const float* in, float* out) {
  const dim3 threads(tile, tile);
  measure("gather", [&] { gather<1, 0><<<1024, block_size>>>(in, out); });
  measure("transpose_tiles", [&] { transpose_tiles<1><<<dim3(12, 12), threads>>>(in, out, 384); });
  measure("reduce_sequential", [&] { reduce_sequential<<<128, block_size>>>(in, out); });
  measure("reduce_shuffling", [&] { reduce_shuffling<<<64, block_size>>>(in, out, 1 << 19); });
  measure("multiply_directly", [&] { multiply_directly<false><<<dim3(4, 4), threads>>>(in, in, out, 128); });
  measure("multiply_tiles", [&] { multiply_tiles<0><<<dim3(4, 4), threads>>>(in, in, out, 128); });
}

}  // namespace

int main(int argc, char**) {
  (argc > 1 ? run_large : run_small)(zeros(), zeros());
  cudaDeviceSynchronize();
  return cudaGetLastError() == cudaSuccess ? EXIT_SUCCESS : EXIT_FAILURE;
}
