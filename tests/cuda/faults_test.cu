// Kernels with planted faults, which only the simulator may run.
#include <cuda_pipeline.h>

#include <algorithm>
#include <numeric>

#include <gpuduel/cuda.cuh>
#include <gpuduel/cuda/simulator.hpp>
#include <gpuduel/testing.hpp>

#include "algorithms/convolve/list_texture.cuh"

// What <assert.h> repeats in glibc 2.34, when a program includes it after CUDA's headers.
extern "C" void __assert_fail(const char*, const char*, unsigned, const char*) noexcept;

namespace gpuduel::cuda::inline GPUDUEL_TARGET {
namespace {

using simulator::ThreadOrder;
using testing::contains;
using Values = std::vector<int>;

const int poison = static_cast<int>(poison_word);

__global__ void note_turns(Span<int> values) {
  values[thread_index()] = atomicAdd(&values[values.size - 1], 1);
}

/// 65 zeros on the device, and a thread order for as long as it lives.
class Bench {
 public:
  explicit Bench(ThreadOrder order = {ThreadOrder::Kind::forwards}) { simulator::set_thread_order(order); }
  ~Bench() { simulator::set_thread_order({}); }

  template <auto kernel>
  Values run(const Launch& launch = {.blocks = 1, .threads = 64}) {
    gpu().fill_bytes(values_.span());
    gpu().launch<kernel>(launch, values_);
    return gpu().read(values_.span().subspan(0, 64));
  }

  /// Also checks that the device still works afterwards.
  template <auto kernel>
  std::string error_of(const Launch& launch = {.blocks = 1, .threads = 64}) {
    try {
      run<kernel>(launch);
    } catch (const DeviceError& error) {
      CHECK(run<note_turns>().back() == 63);
      return error.what();
    }
    return "no error";
  }

  Workspace& gpu() { return dynamic_cast<Workspace&>(*workspace_); }

 private:
  std::unique_ptr<gpuduel::Workspace> workspace_ = testing::backend("cuda-sim").device().make_workspace();
  Buffer<int> values_ = gpu().scratch<int>("values", {65});
};

__global__ void skip_barrier(Span<int> values) {
  if (threadIdx.x < 16) values[threadIdx.x] = __syncthreads_count(1);
}

GPUDUEL_TEST("a thread that has returned counts as arriving at a barrier", "[simulator]") {
  for (const auto kind : {ThreadOrder::Kind::forwards, ThreadOrder::Kind::backwards})
    CHECK(std::ranges::count(Bench({kind}).run<skip_barrier>(), 16) == 16);
}

__global__ void split_barrier(Span<int>) {
  if (threadIdx.x % 2 == 0) __syncthreads();
  if (threadIdx.x % 2 == 1) __syncthreads();
}

__global__ void shuffle_in_branch(Span<int> values) {
  if (threadIdx.x < 8) values[threadIdx.x] = __shfl_down_sync(all_lanes, 1, 1);
  __syncthreads();
}

__global__ void vote_outside_mask(Span<int> values) { values[0] = __any_sync(0xf, 1); }

__global__ void wait_for_later_block(Span<int> values) {
  while (blockIdx.x == 0 && peek(values[1]) == 0) pause();
  publish(values[blockIdx.x], 1);
}

GPUDUEL_TEST("divergent barriers and deadlocks name their threads", "[simulator]") {
  Bench bench;
  CHECK_THAT(
      bench.error_of<split_barrier>(),
      contains("kernel split_barrier, block (0, 0, 0): divergent barrier: threads 0, 2, 4, 6 and 28 more "
               "at __syncthreads in faults_test.cu:") &&
          contains("threads 1, 3, 5, 7 and 28 more at"));
  CHECK_THAT(
      bench.error_of<shuffle_in_branch>(),
      contains("deadlock: threads 0-7 at a shuffle with mask 0xffffffff; threads 8-63 at __syncthreads"));
  CHECK_THAT(bench.error_of<vote_outside_mask>(),
             contains("thread (4, 0, 0): its own lane is not in its mask 0xf"));
  CHECK_THAT(bench.error_of<wait_for_later_block>({.blocks = 2, .threads = 1}),
             contains("block (0, 0, 0), thread (0, 0, 0): deadlock"));
}

__global__ void wait_for_last_thread(Span<int> values) {
  while (threadIdx.x < 63 && peek(values[threadIdx.x + 1]) == 0) pause();
  publish(values[threadIdx.x], 1);
}

GPUDUEL_TEST("a thread that pauses lets the rest of its block run", "[simulator]") {
  CHECK(Bench().run<wait_for_last_thread>() == Values(64, 1));
}

__global__ void index_too_far(Span<int> values) { values[thread_index()] = 1; }
__global__ void column_too_far(Span<int> values) { Grid<int>{values.data, 6, 8, 8}(0, threadIdx.x) = 1; }
__global__ void row_too_far(Span<int> values) { Grid<int>{values.data, 6, 8, 8}(threadIdx.x, 0) = 1; }
__global__ void subspan_too_long(Span<int> values) { values.subspan(60, 6)[0] = 1; }
__global__ void misaligned_load(Span<int> values) { values[0] = values.subspan(2, 8).as<int4>()[0].x; }

template <int index>
__global__ void double_through_pointer(Span<int> values) {
  if (threadIdx.x == 0) reinterpret_cast<float*>(values.data)[index] *= 2;
}

__global__ void overrun_shared(Span<int>) { dynamic_shared<int>()[threadIdx.x] = 0; }

GPUDUEL_TEST("accesses outside an array are errors", "[simulator]") {
  Bench bench;
  CHECK_THAT(
      bench.error_of<index_too_far>({.blocks = 3, .threads = 32}),
      contains("kernel index_too_far, block (2, 0, 0), thread (1, 0, 0): index 65 is outside [0, 65)"));
  CHECK_THAT(bench.error_of<column_too_far>(), contains("index 6 is outside [0, 6)"));
  CHECK_THAT(bench.error_of<row_too_far>(), contains("row 8 is outside [0, 8)"));
  CHECK_THAT(bench.error_of<subspan_too_long>(), contains("last index 65 is outside [0, 65)"));
  CHECK_THAT(bench.error_of<misaligned_load>(), contains("needs a multiple of 16 bytes"));
  CHECK_THAT(
      bench.error_of<double_through_pointer<65>>(),
      contains("kernel double_through_pointer<65>: it wrote past the end of a device buffer of 260 bytes"));
  CHECK_THAT(bench.error_of<double_through_pointer<-900>>(), contains("before the start"));
  CHECK_THAT(bench.error_of<overrun_shared>({.blocks = 1, .threads = 64, .shared_bytes = 64}),
             contains("past its 64 bytes of dynamic shared memory"));
}

__global__ void read_fresh_shared(Span<int> values) {
  __shared__ int fixed[2];
  extern __shared__ int dynamic[];
  values[2 * blockIdx.x] = std::exchange(fixed[1], 0);
  values[2 * blockIdx.x + 1] = std::exchange(dynamic[1], 0);
}

__global__ void shuffle_from_returned_lane(Span<int> values) {
  if (threadIdx.x == 0) values[0] = __shfl_sync(all_lanes, 1, 1);
}

__global__ void read_before_wait(Span<int> values) {
  __shared__ int staged;
  __pipeline_memcpy_async(&staged, &values[9], 4);
  __pipeline_commit();
  __pipeline_wait_prior(1);
  values[0] = staged;
}

GPUDUEL_TEST("whatever a GPU leaves undefined is poisoned", "[simulator]") {
  Bench bench;
  CHECK(bench.run<read_fresh_shared>({.blocks = 32, .threads = 1, .shared_bytes = 8}) == Values(64, poison));
  CHECK(bench.run<shuffle_from_returned_lane>()[0] == poison);
  CHECK(bench.run<read_before_wait>({.blocks = 1, .threads = 1})[0] == poison);

  int* memory = nullptr;
  int value = 0;
  REQUIRE(cudaMalloc(&memory, 12) == cudaSuccess);
  CHECK(cudaMemcpy(&value, memory + 2, 4, cudaMemcpyDeviceToHost) == cudaSuccess);
  CHECK(value == poison);
  CHECK(cudaFree(memory) == cudaSuccess);
}

template <int writer>
__global__ void share_without_barrier(Span<int> values) {
  __shared__ int answer;
  if (threadIdx.x == writer) answer = 42;
  values[threadIdx.x] = answer;
}

GPUDUEL_TEST("the default orders expose a missing barrier within two launches", "[simulator]") {
  const Values right(64, 42);
  Bench bench{ThreadOrder{}};
  CHECK(bench.run<share_without_barrier<0>>() != right);
  CHECK(bench.run<share_without_barrier<0>>() == right);
  CHECK(bench.run<share_without_barrier<63>>() == right);
  CHECK(bench.run<share_without_barrier<63>>() != right);
}

GPUDUEL_TEST("blocks and threads take their turns in the chosen order", "[simulator]") {
  using enum ThreadOrder::Kind;
  Values ascending(64);
  std::iota(ascending.begin(), ascending.end(), 0);
  for (const Launch& launch : {Launch{.blocks = 1, .threads = 64}, Launch{.blocks = 16, .threads = 4}}) {
    const auto turns = [&](ThreadOrder order) { return Bench(order).run<note_turns>(launch); };
    CHECK(turns({forwards}) == ascending);
    CHECK(turns({backwards}) == Values(ascending.rbegin(), ascending.rend()));
    CHECK(std::ranges::is_permutation(turns({seeded, 5}), ascending));
    CHECK(turns({seeded, 5}) == turns({seeded, 5}));
    CHECK(turns({seeded, 5}) != turns({seeded, 6}));
  }
}

GPUDUEL_TEST("GPUDUEL_SIM_ORDER chooses the order", "[simulator]") {
  const char* const callers = std::getenv("GPUDUEL_SIM_ORDER");
  const std::string before = callers == nullptr ? "" : callers;
  const Values seeded = Bench({ThreadOrder::Kind::seeded, 12}).run<note_turns>();
  Bench bench;
  simulator::set_thread_order({});
  const auto turns = [&](const char* order) {
    setenv("GPUDUEL_SIM_ORDER", order, 1);
    return bench.run<note_turns>();
  };
  CHECK(turns("forwards").front() == 0);
  CHECK(turns("backwards").front() == 63);
  CHECK(turns("12") == seeded);
  CHECK_THROWS_WITH(turns("12x"), contains("GPUDUEL_SIM_ORDER is '12x'; choose from"));
  CHECK_THROWS_AS(testing::registry().open("cuda-sim"), InputError);
  setenv("GPUDUEL_SIM_ORDER", before.c_str(), 1);
}

__global__ void do_nothing(Span<int>) {}

__global__ void hoard_shared(Span<int> values) {
  __shared__ int hoard[12 * 1024 + 1];
  values[0] = hoard[0];
}

GPUDUEL_TEST("launches keep to a GPU's limits", "[simulator]") {
  Bench bench;
  const auto error_of = [&](Extent blocks, Extent threads) {
    return bench.error_of<do_nothing>({blocks, threads});
  };
  CHECK(error_of(1, {32, 32}) == "no error");
  CHECK(error_of({1, 65535}, 1) == "no error");
  CHECK_THAT(error_of(1, {64, 64}), contains("kernel do_nothing has blocks of (64, 64, 1) threads"));
  CHECK_THAT(error_of(1, {1, 1, 65}), contains("at most 64 along z"));
  CHECK_THAT(error_of(1, 0), contains("invalid configuration"));
  CHECK_THAT(error_of({1, 65536}, 1), contains("a grid of (1, 65536, 1) blocks"));
  CHECK_THAT(error_of(Index{1} << 31, 1), contains("invalid configuration"));
  CHECK_THAT(error_of((Index{1} << 32) + 1, 1), contains("invalid configuration"));
  CHECK_THAT(bench.error_of<hoard_shared>(), contains("more than 48 KB"));
}

GPUDUEL_TEST("the runtime's calls report misuse as CUDA's do", "[simulator]") {
  const Bench bench;
  int host[4] = {};
  int* memory = nullptr;
  CHECK(cudaMalloc(&memory, std::size_t{1} << 50) == cudaErrorMemoryAllocation);
  REQUIRE(cudaMalloc(&memory, 12) == cudaSuccess);
  CHECK_THAT(cudaGetErrorString(cudaMemcpy(memory, host, 16, cudaMemcpyHostToDevice)),
             contains("the target has room for 12 bytes, not 16"));
  CHECK(cudaMemcpy(host, memory, 4, cudaMemcpyHostToDevice) == cudaErrorInvalidValue);
  CHECK(cudaMemset(memory + 1, 0, 12) == cudaErrorInvalidValue);
  CHECK(cudaMemcpyToSymbol(host, host, 8, 12) == cudaErrorInvalidValue);
  CHECK(cudaFree(memory + 1) == cudaErrorInvalidValue);
  CHECK(cudaGetLastError() == cudaErrorInvalidValue);
  CHECK(cudaGetLastError() == cudaSuccess);

  index_too_far<<<1, 4>>>(Span<int>{memory, 3});
  CHECK(cudaDeviceSynchronize() == cudaErrorLaunchFailure);
  CHECK(cudaGetLastError() == cudaErrorLaunchFailure);
  CHECK(cudaFree(memory) == cudaSuccess);
}

struct Counted {
  int* destructions;
  int value = 7;

  explicit Counted(int* count) : destructions(count) {}
  Counted(const Counted&) = default;
  ~Counted() { ++*destructions; }
};

__global__ void change_own_copy(Counted counted, int* to) { to[threadIdx.x] = ++counted.value; }

template <class T>
__global__ void deduce_own_copy(T counted, int* to) {
  to[threadIdx.x] = ++counted.value;
}

GPUDUEL_TEST("each thread gets the bytes of an argument, whose destructor runs once", "[simulator]") {
  Bench bench;
  const Buffer<int> to = bench.gpu().scratch<int>("to", {40});
  int destructions = 0;
  const Counted counted(&destructions);
  change_own_copy<<<1, 40>>>(counted, to.data());
  CHECK(destructions == 1);
  CHECK(bench.gpu().read(to.span()) == Values(40, 8));
  deduce_own_copy<<<1, 40>>>(counted, to.data());
  CHECK(destructions == 2);
}

__global__ void insist(Span<int>) { __assert_fail("1 == 2", "a.cu", 3, "insist"); }

GPUDUEL_TEST("a failed assertion ends the launch, and not the program", "[simulator]") {
  CHECK_THAT(Bench().error_of<insist>(), contains("assert(1 == 2) failed at a.cu:3"));
}

__global__ void copy_texels(Texels from, Span<float> to) { to[threadIdx.x] = from[threadIdx.x + 1]; }

GPUDUEL_TEST("a texture shows its buffer, and a texel outside it is an error", "[simulator]") {
  Bench bench;
  Workspace& gpu = bench.gpu();
  const Buffer<float> from = gpu.scratch<float>("from", {3});
  const Buffer<float> to = gpu.scratch<float>("to", {3});
  const ListTexture texture(from.span());
  const auto copy = [&](Index count) {
    gpu.launch<copy_texels>({.blocks = 1, .threads = count}, texture.texels(), to);
    return gpu.read(to.span().subspan(0, count));
  };
  gpu.write(from.span(), {4, 5, 6});
  CHECK(copy(2) == std::vector<float>{5, 6});
  CHECK_THROWS_WITH(copy(3), contains("texel 3 is outside [0, 3)"));
  CHECK_THROWS_AS(ListTexture({from.data(), (1 << 28) + 1}), Unsupported);
}

GPUDUEL_TEST("host code keeps its subnormals after a launch", "[simulator]") {
  Bench bench;
  CHECK(bench.error_of<split_barrier>() != "no error");
  const volatile float smallest_normal = 0x1p-126F;
  CHECK(__float_as_uint(smallest_normal / 2) == 0x400000);
}

GPUDUEL_TEST("kernel names are found in each compiler's spelling", "[cuda-runtime]") {
  using detail::name_in_signature;
  CHECK(name_in_signature("const std::string& a::kernel_name() [with auto kernel = a::{anonymous}::step<4, "
                          "true>; std::string = std::basic_string<char>]") == "step<4, true>");
  CHECK(name_in_signature("const std::string &a::kernel_name() [kernel = &a::(anonymous namespace)::step]") ==
        "step");
  CHECK(name_in_signature("f() [with auto kernel = &a::<unnamed>::sum<a::<unnamed>::Op<int> >]") ==
        "sum<Op<int>>");
  CHECK(name_in_signature(
            "f() [with auto kernel = a::_GLOBAL__N__1f_4_a_cu::sum<a::B<c::D>::E, unsigned int [2]>]") ==
        "sum<E, unsigned int [2]>");
  CHECK(name_in_signature("unknown") == "unknown");
}

}  // namespace
}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
