// The difference in the high 32 bits and the mask in the low 32. So the best split has the least key.
using Key = unsigned long long;

__device__ Key key_of(unsigned difference, unsigned mask) { return Key(difference) << 32 | mask; }

__global__ void try_masks(const int* weights, int n, Key* best) {
  const unsigned first = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned masks = 1u << n;
  if (first >= masks) return;
  Key own = ~Key(0);
  for (unsigned mask = first; mask < masks; mask += gridDim.x * blockDim.x) {
    int balance = 0;
    for (int i = 0; i < n; ++i) balance += mask >> i & 1 ? weights[i] : -weights[i];
    own = min(own, key_of(abs(balance), mask));
  }
  atomicMin(best, own);
}

// Leaves the best key in *best. Both pointers are to device memory, and n is from 1 to 30.
void even_split(const int* weights, int n, Key* best) {
  cudaMemset(best, 0xff, sizeof(Key));
  try_masks<<<256, 128>>>(weights, n, best);
}
