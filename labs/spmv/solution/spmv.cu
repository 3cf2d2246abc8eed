constexpr int block_size = 256;

// The last row that starts at or before the entry. That passes over empty rows.
__device__ int row_of(int entry, const int* starts, int rows) {
  int low = 0;
  for (int high = rows - 1; low < high;) {
    const int middle = (low + high + 1) / 2;
    if (starts[middle] <= entry) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

// One thread for each entry, so that all have the same work, however long the rows are.
__global__ void add_product(const int* starts, const int* columns, const float* values, const float* x,
                            float* y, int rows, int entries) {
  const int entry = blockIdx.x * block_size + threadIdx.x;
  if (entry >= entries) return;
  atomicAdd(&y[row_of(entry, starts, rows)], values[entry] * x[columns[entry]]);
}

// y = A x. `starts` has rows + 1 values, and `columns` and `values` have `entries` each, which is at least 1.
// y holds rubbish at first. All pointers are to device memory.
void spmv(const int* starts, const int* columns, const float* values, const float* x, float* y, int rows,
          int entries) {
  cudaMemset(y, 0, rows * sizeof(float));
  add_product<<<(entries + block_size - 1) / block_size, block_size>>>(starts, columns, values, x, y, rows,
                                                                       entries);
}
