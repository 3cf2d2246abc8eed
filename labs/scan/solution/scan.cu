constexpr int block_size = 256;

int blocks_for(int n) { return (n + block_size - 1) / block_size; }

// Each block scans its own values, and writes their total to totals[blockIdx.x].
__global__ void scan_blocks(const int* values, int* sums, int n, int* totals) {
  __shared__ int partial[block_size];
  const int t = threadIdx.x;
  const int i = blockIdx.x * block_size + t;
  int sum = i < n ? values[i] : 0;
  for (int offset = 1; offset < block_size; offset *= 2) {
    partial[t] = sum;
    __syncthreads();
    if (t >= offset) sum += partial[t - offset];
    __syncthreads();  // Everyone has read, so the next turn may write.
  }
  if (i < n) sums[i] = sum;
  if (t == block_size - 1) totals[blockIdx.x] = sum;
}

// Adds to each sum the total of all blocks before its own. `totals` has been scanned.
__global__ void add_earlier_blocks(int* sums, int n, const int* totals) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  if (blockIdx.x > 0 && i < n) sums[i] += totals[blockIdx.x - 1];
}

// sums[i] = values[0] + ... + values[i]. `scratch` has room for n values. All are in device memory.
void scan(const int* values, int* sums, int n, int* scratch) {
  const int blocks = blocks_for(n);
  int* const totals = scratch;
  scan_blocks<<<blocks, block_size>>>(values, sums, n, totals);
  if (blocks == 1) return;
  scan(totals, totals, blocks,
       scratch + blocks);  // In place: a thread reads only the value that it replaces.
  add_earlier_blocks<<<blocks, block_size>>>(sums, n, totals);
}

__device__ bool is_kept(int value, int threshold) {
  return value < threshold;   // {{if keep=lt:*}}
  return value <= threshold;  // {{if keep=le:*}}
  return value > threshold;   // {{if keep=gt:*}}
  return value >= threshold;  // {{if keep=ge:*}}
  return value == threshold;  // {{if keep=eq:*}}
  return value != threshold;  // {{if keep=ne:*}}
}

__global__ void flag(const int* values, int* flags, int n, int threshold) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  if (i < n) flags[i] = is_kept(values[i], threshold);
}

__global__ void scatter(const int* values, const int* flags, const int* counts, int* kept, int* count,
                        int n) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  if (i < n && flags[i]) kept[counts[i] - 1] = values[i];
  if (i == n - 1) *count = counts[i];
}

// Writes the values that pass the test to `kept`, in order, and their number to *count. `scratch` has room
// for 3 * n values. All are in device memory.
void compact(const int* values, int* kept, int* count, int n, int threshold, int* scratch) {
  int* const flags = scratch;
  int* const counts = scratch + n;
  flag<<<blocks_for(n), block_size>>>(values, flags, n, threshold);
  scan(flags, counts, n, scratch + 2 * n);
  scatter<<<blocks_for(n), block_size>>>(values, flags, counts, kept, count, n);
}
