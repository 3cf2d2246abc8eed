// Each racy kernel is followed by a twin that orders its accesses.
#include <cuda_pipeline.h>

#include "parts.hpp"

namespace {

constexpr unsigned all = 0xffffffff;

__global__ void add_plainly(int* out) {
  *out += 1;  // race: out[0] on this line, and thread 0 of block
}

__global__ void add_atomically(int* out) { atomicAdd(out, 1); }

__global__ void reverse_without_barrier(int* out) {
  __shared__ int s[64];
  s[threadIdx.x] = 1;
  out[threadIdx.x] = s[63 - threadIdx.x];  // race: writes it at races.cu:18. Nothing orders them. Put __syncthreads()
}

__global__ void reverse(int* out) {
  __shared__ int s[64];
  s[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = s[63 - threadIdx.x];
}

__global__ void refill_too_early(int* out) {
  extern __shared__ int tile[];
  for (int round = 0; round < 2; ++round) {
    tile[threadIdx.x] = 0;
    __syncthreads();
    out[threadIdx.x] += tile[threadIdx.x ^ 32];  // race: reads tile[
  }
}

__global__ void trust_lockstep(int* out) {
  __shared__ volatile int s[32];
  s[threadIdx.x] = 1;
  out[threadIdx.x] = s[threadIdx.x ^ 1];  // race: volatile does not help
}

__global__ void join_warp(int* out) {
  __shared__ int s[64];
  s[threadIdx.x] = 1;
  __syncwarp();
  out[threadIdx.x] = s[threadIdx.x ^ 1];
  __syncwarp();
  s[threadIdx.x] = 2;
  __syncwarp();
  out[threadIdx.x] += s[threadIdx.x ^ 32];  // race: Put __syncthreads()
}

__global__ void trust_shuffle(int* out) {
  __shared__ int s[32];
  s[threadIdx.x] = 1;
  out[threadIdx.x] = s[__shfl_xor_sync(all, threadIdx.x, 1)];  // race: a shuffle or a vote does not order memory
}

__global__ void join_half_warps(int* out) {
  __shared__ int s[32];
  s[threadIdx.x] = 1;
  __syncwarp(threadIdx.x < 16 ? 0xffff : 0xffff0000);
  out[threadIdx.x] = s[threadIdx.x ^ 8];
  out[threadIdx.x + 32] = s[threadIdx.x ^ 16];  // race: need not run in step
}

__global__ void pass_along_pairs(int* out) {
  if (threadIdx.x == 0) out[0] = 1;
  if (threadIdx.x < 2) __syncwarp(0b011);
  if (threadIdx.x > 0) __syncwarp(0b110);
  if (threadIdx.x == 2) out[1] = out[0];
}

__global__ void read_count_early(int* out) {
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  atomicAdd(&count, 1);
  if (threadIdx.x == 0) *out = count;  // race: reads `count` on this line
}

__global__ void swap_from_plain_read(int* most) {
  int seen = *most;  // race: only starts a compare-and-swap loop, make it through a volatile pointer
  while (atomicCAS(most, seen, seen + 1) != seen) seen = *static_cast<volatile int*>(most);
}

__global__ void write_different(int* out) {
  out[0] = threadIdx.x;  // race: writes out[0]
}

__global__ void write_same(int* found) {
  found[0] = 1;  // note: writes the same value
}

__global__ void write_own_bytes(char* letters) {
  letters[threadIdx.x] = static_cast<char>(threadIdx.x);
  __syncthreads();
  letters[64 + threadIdx.x / 2] = letters[threadIdx.x];  // race: writes letters[
}

__global__ void copy_different_structs(const int4* from, int4* to) {
  *to = from[threadIdx.x];  // race: writes to[0]
}

__global__ void mark_visited(volatile int* visited) {
  if (visited[0] == 0) visited[0] = 1 + threadIdx.x;
}

template <bool has_fence>
__device__ bool is_last_block(int* parts, unsigned* done) {
  __shared__ bool is_last;
  parts[blockIdx.x * blockDim.x + threadIdx.x] = 1;
  if (has_fence) __threadfence();
  if (!has_fence) __threadfence_block();
  __syncthreads();
  if (threadIdx.x == 0) is_last = atomicInc(done, gridDim.x - 1) == gridDim.x - 1;
  __syncthreads();
  return is_last;
}

__global__ void gather_without_fence(int* parts, unsigned* done, int* out) {
  if (!is_last_block<false>(parts, done)) return;
  out[threadIdx.x] = parts[threadIdx.x] + parts[64 + threadIdx.x];  // race: __threadfence() before such a flag
}

__global__ void gather(int* parts, unsigned* done, int* out) {
  if (!is_last_block<true>(parts, done)) return;
  out[threadIdx.x] = parts[threadIdx.x] + parts[64 + threadIdx.x];
  if (threadIdx.x == 0) *done = 0;
}

__global__ void reset_flag_early(int* done) {
  __threadfence();
  atomicAdd(done, 1);  // race: atomically writes done[0]
  *done = 0;
}

__global__ void fence_without_flag(int* parts, int* out) {
  parts[blockIdx.x] = 1;
  __threadfence();
  out[blockIdx.x] = parts[1 - blockIdx.x];  // race: reads parts[
}

__global__ void write_after_fence(int* parts, int* done, int* out) {
  __threadfence();
  parts[blockIdx.x] = 1;
  if (atomicAdd(done, 1) == 1) *out = parts[1 - blockIdx.x];  // race: reads parts[
}

__global__ void add_under_lock(int* lock, int* out) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  *out += 1;
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void spin_for_other_warp(volatile int* flag, int* out) {
  if (threadIdx.x == 0) {
    out[0] = 1;
    __threadfence_block();
    *flag = 1;
  } else if (threadIdx.x == 32) {
    while (*flag == 0) {
    }
    out[1] = out[0];
  }
}

__global__ void stage(const int* in, int* out) {
  __shared__ int early[64], late[64];
  __pipeline_memcpy_async(&early[threadIdx.x], &in[threadIdx.x], 4);
  __pipeline_commit();
  __pipeline_memcpy_async(&late[threadIdx.x], &in[threadIdx.x], 4);
  __pipeline_commit();
  __pipeline_wait_prior(1);
  __syncthreads();
  out[threadIdx.x] = early[63 - threadIdx.x];
  out[64 + threadIdx.x] = late[threadIdx.x];  // race: must call __pipeline_wait_prior
}

__global__ void return_early(int* out) {
  if (threadIdx.x >= 40) return;
  __syncthreads();  // note: 24 threads returned before this barrier
  out[threadIdx.x] = 1;
}

__global__ void split_barrier(int* out) {
  if (threadIdx.x < 16) {
    __syncthreads();  // barrier: threads 0-15 at __syncthreads in races.cu
    out[threadIdx.x] = 1;
  } else {
    __syncthreads_or(1);
  }
}

__global__ void vote_outside_mask(int* out) {
  out[threadIdx.x] = __any_sync(0xf, 1);  // barrier: its own lane is not in its mask 0xf
}

void read_managed_early() {
  int* total = nullptr;
  cudaMallocManaged(&total, 2 * sizeof(int));
  total[0] = 0;
  add_atomically<<<1, 8>>>(total);
  total[1] = total[0];  // race: call cudaDeviceSynchronize() first
  cudaDeviceSynchronize();
  total[0] += total[1];
}

}  // namespace

void run_races() {
  int* const out = zeros(128);
  add_plainly<<<2, 1>>>(out);
  add_atomically<<<4, 64>>>(out);
  reverse_without_barrier<<<1, 64>>>(out);
  reverse<<<1, 64>>>(out);
  refill_too_early<<<1, 64, 64 * sizeof(int)>>>(out);
  trust_lockstep<<<1, 32>>>(out);
  join_warp<<<1, 64>>>(out);
  trust_shuffle<<<1, 32>>>(out);
  join_half_warps<<<1, 32>>>(out);
  pass_along_pairs<<<1, 3>>>(out);
  read_count_early<<<1, 64>>>(out);
  swap_from_plain_read<<<1, 8>>>(out);
  write_different<<<1, 2>>>(out);
  write_same<<<2, 64>>>(out);
  write_own_bytes<<<1, 64>>>(zeros<char>(96));

  const int4 pair[] = {{1, 2, 3, 4}, {1, 2, 3, 5}};
  int4* const structs = zeros<int4>(2);
  cudaMemcpy(structs, pair, sizeof pair, cudaMemcpyHostToDevice);
  copy_different_structs<<<1, 2>>>(structs, zeros<int4>(1));

  mark_visited<<<2, 64>>>(zeros(1));
  gather_without_fence<<<2, 64>>>(zeros(128), zeros<unsigned>(1), out);
  gather<<<5, 64>>>(zeros(320), zeros<unsigned>(1), out);
  reset_flag_early<<<2, 1>>>(zeros(1));
  fence_without_flag<<<2, 1>>>(zeros(2), out);
  write_after_fence<<<2, 1>>>(zeros(2), zeros(1), out);
  add_under_lock<<<3, 40>>>(zeros(1), out);
  spin_for_other_warp<<<1, 64>>>(zeros(1), out);
  stage<<<1, 64>>>(zeros(64), out);
  return_early<<<1, 64>>>(out);
  read_managed_early();
  split_barrier<<<1, 64>>>(out);
  vote_outside_mask<<<1, 8>>>(out);
}
