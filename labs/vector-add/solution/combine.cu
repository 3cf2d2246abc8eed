// Runs once in each thread.
__global__ void combine_one(const float* a, const float* b, float* result, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  result[i] = a[i] + b[i];          // {{if op=add}}
  result[i] = a[i] * b[i];          // {{if op=multiply}}
  const float scale = {{scale}};    // {{if op=saxpy}}
  result[i] = scale * a[i] + b[i];  // {{if op=saxpy}}
}

// Runs on the host. All three pointers are to n floats in device memory.
void combine(const float* a, const float* b, float* result, int n) {
  const int threads = 256;
  const int blocks = (n + threads - 1) / threads;
  combine_one<<<blocks, threads>>>(a, b, result, n);
}
