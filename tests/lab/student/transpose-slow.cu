// Right but slow, in the way that $WAY names. One file has all, so that it is compiled once.
#include <cstdlib>
#include <string>

__global__ void direct(const float* in, float* out, int w, int h) {
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  if (x < w && y < h) out[x * h + y] = in[y * w + x];
}
__global__ void unpadded(const float* in, float* out, int w, int h) {
  __shared__ float t[32][32];
  int a = threadIdx.x, b = threadIdx.y, x = blockIdx.x * 32, y = blockIdx.y * 32;
  if (x + a < w && y + b < h) t[b][a] = in[(y + b) * w + x + a];
  __syncthreads();
  if (x + b < w && y + a < h) out[(x + b) * h + y + a] = t[a][b];
}
void transpose(const float* in, float* out, int w, int h) {
  const std::string way = std::getenv("WAY");
  const dim3 blocks((w + 31) / 32, (h + 31) / 32), threads(32, 32);
  if (way == "direct") direct<<<blocks, threads>>>(in, out, w, h);
  if (way == "unpadded") unpadded<<<blocks, threads>>>(in, out, w, h);
}
