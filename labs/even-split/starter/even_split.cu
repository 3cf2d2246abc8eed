// The difference in the high 32 bits and the mask in the low 32. So the best split has the least key.
using Key = unsigned long long;

__device__ Key key_of(unsigned difference, unsigned mask) { return Key(difference) << 32 | mask; }

__global__ void try_masks(const int* weights, int n, Key* best) {
  // TODO: try this thread's share of the 2^n masks, and then offer its best key to *best.
}

// Leaves the best key in *best. Both pointers are to device memory, and n is from 1 to 30.
void even_split(const int* weights, int n, Key* best) {
  // TODO: *best holds rubbish at first.
  try_masks<<<256, 128>>>(weights, n, best);
}
