// Accesses outside arrays, in the wrong side's memory, and of memory that nothing wrote.
#include <cassert>
#include <cstring>
#include <vector>

#include "parts.hpp"

int host_width = 4;

namespace {

__device__ int device_total;
__constant__ int weights[3] = {1, 2, 1};
__managed__ int managed_total;
__shared__ int for_all_kernels[32];
constexpr int primes[] = {2, 3, 5, 7};

__global__ void overrun_buffer(const float* in, float* out, int n) {
  const int i = threadIdx.x;
  float value = 0;
  if (i <= n) value = in[i];  // out-of-bounds: thread 10 of block 0 reads in[10], but `in` is a device buffer of 10 elements
  if (i < n) out[i - 1] = value;  // out-of-bounds: writes out[-1]
  if (i == 3) out[100'000] = 1;  // out-of-bounds: writes out[100000]
}

__global__ void overrun_shared(int* out) {
  __shared__ int tile[4][8];
  __shared__ int neighbour[32];
  extern __shared__ short dynamic[];
  neighbour[threadIdx.x] = 5;
  tile[threadIdx.x / 8 + 1][threadIdx.x % 8] = 1;  // out-of-bounds: `tile` is a shared array of 4 x 8 elements
  dynamic[threadIdx.x] = 1;  // out-of-bounds: writes dynamic[31], but `dynamic` is a dynamic shared array of 31
  __syncthreads();
  assert(neighbour[threadIdx.x] == 5);
  out[threadIdx.x] = neighbour[threadIdx.x];
}

__global__ void use_freed(int* gone) {
  *gone = 1;  // out-of-bounds: it has been freed
}

__global__ void use_null(int* missing) {
  missing[threadIdx.x] = 1;  // out-of-bounds: through a null pointer, `missing`
}

__global__ void misalign(int* values) {
  *reinterpret_cast<double*>(values + 1) = 1;  // out-of-bounds: needs a multiple of 8 bytes
}

__global__ void clear_too_much(int* values, int bytes) {
  memset(values, 0, bytes);  // out-of-bounds: writes values[4]
}

__global__ void read_unwritten(const int* fresh, int* total, int* out) {
  __shared__ int s[64];
  if (threadIdx.x < 40 || blockIdx.x == 1) s[threadIdx.x] = 1;
  int* const own = out + 2 * (blockIdx.x * 64 + threadIdx.x);
  own[0] = s[threadIdx.x];  // uninitialised: Shared memory does not start as zeros
  own[1] = fresh[threadIdx.x];  // uninitialised: reads fresh[63], which nothing has written
  atomicAdd(total, 1);  // uninitialised: reads total[0]
}

__global__ void write_what_looks_unwritten(unsigned* fresh, int* slot, unsigned* out) {
  fresh[threadIdx.x] = 0xffdead7f;
  atomicExch(slot, 1);
  __syncthreads();
  out[threadIdx.x] = fresh[threadIdx.x ^ 1];
}

__global__ void use_shared_of_file(int* out) {
  if (blockIdx.x == 1) for_all_kernels[threadIdx.x] = 1;
  out[blockIdx.x * 32 + threadIdx.x] = for_all_kernels[threadIdx.x];  // uninitialised: for_all_kernels[
}

__global__ void read_host_heap(const int* values, int* out) {
  out[threadIdx.x] = values[threadIdx.x];  // wrong-memory: reads through `values`, which points to the host's memory
}

__global__ void write_host_stack(int* out) {
  *out = 1;  // wrong-memory: writes through `out`
}

__global__ void read_host_variable(int* out) {
  *out = host_width;  // wrong-memory: reads a variable of the host's
}

struct Settings {
  int table[40];
  const int* pinned;
};

template <class T>
__global__ void use_every_memory(Settings settings, const T* managed, const T* registered, T* out) {
  static int calls;
  int local[4];
  for (int i = 0; i < 4; ++i) local[i] = primes[(i + threadIdx.x) % 4] + "text"[threadIdx.x % 4];
  out[threadIdx.x] = local[threadIdx.x % 4] + weights[threadIdx.x % 3] + settings.table[threadIdx.x] +
                     *settings.pinned + *managed + *registered;
  atomicAdd(&device_total, 1);
  atomicAdd(&managed_total, 1);
  atomicAdd(&calls, 1);
}

__global__ void use_own_heap(int* out) {
  auto* const numbers = static_cast<int*>(malloc(4 * sizeof(int)));
  numbers[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = numbers[threadIdx.x];
  free(numbers);
}

__global__ void excuse_one_array(int* out) {
  __shared__ int excused[2], other[2];
  gpuduel::simulator::excuse_unwritten(excused, sizeof excused);
  out[0] = excused[1];
  out[1] = other[1];  // uninitialised: reads other[1]
}

__global__ void insist(const int* values) {
  assert(*values == 1);  // launch: assert(*values == 1) failed
}

__global__ void crash(int* values) {
  *values = 1;
  __builtin_abort();
}

template <class T = int>
T* unwritten(std::size_t count) {
  T* values = nullptr;
  cudaMalloc(&values, count * sizeof(T));
  return values;
}

void use_memory_rightly(int* out) {
  int* managed = nullptr;
  int* pinned = nullptr;
  std::vector<int> registered(4, 1);
  cudaMallocManaged(&managed, sizeof(int));
  cudaMallocHost(&pinned, sizeof(int));
  cudaHostRegister(registered.data(), 4 * sizeof(int), cudaHostRegisterDefault);
  *managed = 1;
  std::sscanf("2", "%d", pinned);  // NOLINT(bugprone-unchecked-string-to-number-conversion): the C library writes
  use_every_memory<<<1, 32>>>(Settings{{}, pinned}, managed, registered.data(), out);
  cudaDeviceSynchronize();
  cudaHostUnregister(registered.data());
  cudaMemcpyFromSymbol(managed, device_total, sizeof(int));
  if (*managed != 32 || managed_total != 32) std::abort();
}

}  // namespace

void run_memory() {
  int* out = zeros(256);
  overrun_buffer<<<1, 32>>>(zeros<float>(10), zeros<float>(10), 10);
  overrun_shared<<<1, 32, 31 * sizeof(short)>>>(out);
  clear_too_much<<<1, 1>>>(zeros(4), 20);
  read_unwritten<<<2, 64>>>(unwritten(64), unwritten(1), out);
  write_what_looks_unwritten<<<1, 2>>>(unwritten<unsigned>(2), unwritten(1), zeros<unsigned>(2));
  use_shared_of_file<<<2, 32>>>(out);
  read_host_variable<<<1, 1>>>(out);
  int* const gone = zeros(1);
  cudaFree(gone);
  use_freed<<<1, 1>>>(gone);
  use_memory_rightly(out);
  use_own_heap<<<1, 4>>>(out);
  excuse_one_array<<<1, 1>>>(out);
  // No fault so far has ended a launch.
  if (cudaGetLastError() != cudaSuccess) std::abort();

  std::vector<int> host(300);
  host[0] = out[3];  // wrong-memory: reads element 3 of the buffer that a kernel calls `out`
  device_total = 0;  // wrong-memory: cudaMemcpyToSymbol
  memcpy(host.data(), out, host.size());  // wrong-memory: Copy it with cudaMemcpy
  cudaMemcpy(host.data(), out, 1200, cudaMemcpyDeviceToHost);  // out-of-bounds: room for 1024 bytes, not 1200
  cudaMemcpy(host.data(), out, 4, cudaMemcpyHostToDevice);  // wrong-memory: the target is not device memory
  cudaFree(gone);  // wrong-memory: already free
  cudaGetLastError();

  read_host_heap<<<1, 32>>>(host.data(), out);
  int on_stack = 0;
  write_host_stack<<<1, 1>>>(&on_stack);
  use_null<<<1, 4>>>(nullptr);
  misalign<<<1, 1>>>(out);
  insist<<<1, 1>>>(zeros(1));
  insist<<<1, 2000>>>(out);  // launch: kernel insist has blocks of (2000, 1, 1) threads
}

void run_crash() {
  read_host_variable<<<1, 1>>>(zeros(1));
  crash<<<1, 1>>>(zeros(1));
}
