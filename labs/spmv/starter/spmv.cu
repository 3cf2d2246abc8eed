constexpr int block_size = 256;

// One thread for each row.
__global__ void multiply_row(const int* starts, const int* columns, const float* values, const float* x,
                             float* y, int rows) {
  const int row = blockIdx.x * block_size + threadIdx.x;
  // TODO: add up the row's products. When that passes, share out the work in another way.
}

// y = A x. `starts` has rows + 1 values, and `columns` and `values` have `entries` each, which is at least 1.
// y holds rubbish at first. All pointers are to device memory.
void spmv(const int* starts, const int* columns, const float* values, const float* x, float* y, int rows,
          int entries) {
  multiply_row<<<(rows + block_size - 1) / block_size, block_size>>>(starts, columns, values, x, y, rows);
}
