// Right but slow, in the way that $WAY names.
#include <cstdlib>
#include <string>

__global__ void global(const int* v, int n, unsigned* counts) {
  for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
    if (v[i] >= 0 && v[i] < 256) atomicAdd(counts + v[i] / 4, 1);
}
__global__ void alone(const int* v, int n, unsigned* counts) {
  for (int i = 0; i < n; ++i)
    if (v[i] >= 0 && v[i] < 256) ++counts[v[i] / 4];
}
void histogram(const int* v, int n, unsigned* counts) {
  const std::string way = std::getenv("WAY");
  cudaMemset(counts, 0, 256);
  if (way == "global") global<<<8, 256>>>(v, n, counts);
  if (way == "alone") alone<<<1, 1>>>(v, n, counts);
}
