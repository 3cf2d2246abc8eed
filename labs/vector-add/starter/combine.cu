// Runs once in each thread.
__global__ void combine_one(const float* a, const float* b, float* result, int n) {
  // TODO: find this thread's index and, if it is inside the lists, combine the two values there.
}

// Runs on the host. All three pointers are to n floats in device memory.
void combine(const float* a, const float* b, float* result, int n) {
  // TODO: launch enough blocks for any n.
  combine_one<<<1, 256>>>(a, b, result, n);
}
