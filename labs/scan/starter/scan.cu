constexpr int block_size = 256;

int blocks_for(int n) { return (n + block_size - 1) / block_size; }

// Each block scans its own values, and writes their total to totals[blockIdx.x].
__global__ void scan_blocks(const int* values, int* sums, int n, int* totals) {
  __shared__ int partial[block_size];
  // TODO
}

// Adds to each sum the total of all blocks before its own. `totals` has been scanned.
__global__ void add_earlier_blocks(int* sums, int n, const int* totals) {
  // TODO
}

// sums[i] = values[0] + ... + values[i]. `scratch` has room for n values. All are in device memory.
void scan(const int* values, int* sums, int n, int* scratch) {
  scan_blocks<<<blocks_for(n), block_size>>>(values, sums, n, scratch);
  // TODO: with more than one block, scan the totals and add them in.
}

// Writes the values that pass the test to `kept`, in order, and their number to *count. `scratch` has room
// for 3 * n values. All are in device memory.
void compact(const int* values, int* kept, int* count, int n, int threshold, int* scratch) {
  // TODO: flag, scan and scatter.
}
