__global__ void copy_value(const float* from, float* to) { to[threadIdx.x] = from[threadIdx.x]; }

void copy_values(const float* from, float* to, int n) { copy_value<<<1, n>>>(from, to); }
