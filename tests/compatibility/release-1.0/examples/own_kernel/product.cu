// Ordinary CUDA, with raw pointers and chevrons. The namespace is all that it needs to run on the simulator.
#include <gpuduel/cuda.cuh>

#include "product.hpp"

namespace product::inline GPUDUEL_TARGET {
namespace {

using gpuduel::cuda::check;

constexpr int tile = 16;

__global__ void multiply(const float* a, const float* b, float* product, int rows, int terms, int columns) {
  __shared__ float tile_of_a[tile][tile];
  __shared__ float tile_of_b[tile][tile];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int row = blockIdx.y * tile + y;
  const int column = blockIdx.x * tile + x;

  float sum = 0;
  for (int first = 0; first < terms; first += tile) {
    tile_of_a[y][x] = row < rows && first + x < terms ? a[row * terms + first + x] : 0;
    tile_of_b[y][x] = first + y < terms && column < columns ? b[(first + y) * columns + column] : 0;
    __syncthreads();
    for (int i = 0; i < tile; ++i) sum += tile_of_a[y][i] * tile_of_b[i][x];
    __syncthreads();  // Take this out, and the test on the simulator fails.
  }
  if (row < rows && column < columns) product[row * columns + column] = sum;
}

using DeviceFloats = std::unique_ptr<float, decltype(&cudaFree)>;

DeviceFloats allocate(std::size_t count) {
  float* memory = nullptr;
  check(cudaMalloc(&memory, count * sizeof(float)), "cudaMalloc");
  return {memory, cudaFree};
}

DeviceFloats upload(const Matrix& matrix) {
  DeviceFloats copy = allocate(matrix.size());
  check(cudaMemcpy(copy.get(), matrix.begin(), matrix.bytes().size(), cudaMemcpyHostToDevice), "upload");
  return copy;
}

}  // namespace

Matrix multiply_with_kernel(const Matrix& a, const Matrix& b) {
  std::vector<float> values(a.rows() * b.columns());
  const DeviceFloats left = upload(a);
  const DeviceFloats right = upload(b);
  const DeviceFloats result = allocate(values.size());

  const dim3 blocks(gpuduel::ceil_div(b.columns(), tile), gpuduel::ceil_div(a.rows(), tile));
  multiply<<<blocks, dim3(tile, tile)>>>(left.get(), right.get(), result.get(), a.rows(), a.columns(),
                                         b.columns());
  check(cudaGetLastError(), "multiply");

  check(cudaMemcpy(values.data(), result.get(), values.size() * sizeof(float), cudaMemcpyDeviceToHost),
        "download");
  return {{a.rows(), b.columns()}, std::move(values)};
}

}  // namespace product::inline GPUDUEL_TARGET
