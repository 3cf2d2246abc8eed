// Small kernels that use every primitive of the simulator, each beside the value that it must give.
#include <cuda_pipeline.h>

#include "observe.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {
namespace {

__global__ void coordinates(Log log) {
  if (blockIdx.x != 1 || blockIdx.y != 2 || blockIdx.z != 3) return;
  const unsigned number = (threadIdx.z * 2 + threadIdx.y) * 8 + threadIdx.x;
  EXPECT(gridDim.x * 100 + gridDim.y * 10 + gridDim.z, 234);
  EXPECT(blockDim.x * 100 + blockDim.y * 10 + blockDim.z, 824);
  EXPECT(__shfl_sync(all_lanes, number, 5), number / 32 * 32 + 5);
}

__global__ void shuffles(Log log) {
  const int lane = lane_index();
  EXPECT(__shfl_sync(all_lanes, lane, 35), 3);
  EXPECT(__shfl_sync(all_lanes, lane, -1, 8), lane / 8 * 8 + 7);
  EXPECT(__shfl_up_sync(all_lanes, lane, 3), lane < 3 ? lane : lane - 3);
  EXPECT(__shfl_up_sync(all_lanes, lane, 1, 4), lane % 4 == 0 ? lane : lane - 1);
  EXPECT(__shfl_down_sync(all_lanes, lane * 0.5F, 5), (lane < 27 ? lane + 5 : lane) * 0.5F);
  EXPECT(__shfl_down_sync(all_lanes, lane * 0.1, 2, 16), (lane % 16 < 14 ? lane + 2 : lane) * 0.1);
  EXPECT(__shfl_xor_sync(all_lanes, Index{lane} << 40, 9), Index{lane ^ 9} << 40);
  EXPECT(__shfl_xor_sync(all_lanes, lane, 8, 8), lane & ~8);
  const unsigned half = lane < 16 ? 0xffffU : 0xffff0000U;
  EXPECT(__shfl_xor_sync(half, lane, 15), lane ^ 15);
}

__global__ void votes(Log log) {
  const int lane = lane_index();
  EXPECT(__ballot_sync(all_lanes, lane % 4 == 1), 0x22222222U);
  EXPECT(__any_sync(all_lanes, threadIdx.x == 40) != 0, warp_index() == 1);
  EXPECT(__all_sync(all_lanes, threadIdx.x != 40) != 0, warp_index() == 0);
  EXPECT(__uni_sync(all_lanes, threadIdx.x == 40) != 0, warp_index() == 0);
  EXPECT(__match_any_sync(all_lanes, lane % 2), 0x55555555U << lane % 2);
  EXPECT(__match_any_sync(all_lanes, Index{lane / 8} << 33), 0xffU << lane / 8 * 8);
  int all_equal = 0;
  EXPECT(__match_all_sync(all_lanes, threadIdx.x / 40, &all_equal), warp_index() == 0 ? all_lanes : 0);
  EXPECT(all_equal != 0, warp_index() == 0);
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
  EXPECT(__reduce_add_sync(all_lanes, lane - 20), -144);
  EXPECT(__reduce_min_sync(all_lanes, lane - 20), -20);
  EXPECT(__reduce_max_sync(all_lanes, lane - 20), 11);
  EXPECT(__reduce_max_sync(all_lanes, lane - 20U), ~0U);
  EXPECT(__reduce_and_sync(all_lanes, lane | 64U), 64);
  EXPECT(__reduce_or_sync(all_lanes, lane * 2U), 62);
  EXPECT(__reduce_xor_sync(all_lanes, lane + 1U), 32);
#endif
  if (lane % 2 == 0) EXPECT(__ballot_sync(0x55555555U, lane < 8), 0x55U);
  if (lane >= 20) return;
  EXPECT(__ballot_sync(all_lanes, 1), 0xfffffU);
  EXPECT(__activemask(), 0xfffffU);
}

__global__ void barriers(Log log) {
  __shared__ unsigned slots[threads];
  slots[threadIdx.x] = threadIdx.x;
  __syncwarp();
  EXPECT(slots[threadIdx.x ^ 31], threadIdx.x ^ 31);
  __syncthreads();
  EXPECT(slots[threadIdx.x ^ 63], threadIdx.x ^ 63);
  EXPECT(__syncthreads_count(threadIdx.x % 3 == 0), 22);
  EXPECT(__syncthreads_and(threadIdx.x != 9) != 0, false);
  EXPECT(__syncthreads_and(threadIdx.x < threads) != 0, true);
  EXPECT(__syncthreads_or(threadIdx.x == 9) != 0, true);
  EXPECT(__syncthreads_or(threadIdx.x == threads) != 0, false);
}

/// Every thread applies `update` to one shared value.
template <class T, class Update>
__device__ T after_all(T first, Update update) {
  __shared__ T slot;
  if (threadIdx.x == 0) slot = first;
  __syncthreads();
  update(&slot);
  __threadfence_block();
  __syncthreads();
  return slot;
}

__global__ void atomics(Log log, Span<float> global) {
  const int me = static_cast<int>(threadIdx.x);
  EXPECT(after_all(0x7fffffff, [](int* slot) { atomicAdd(slot, 1); }), -0x7fffffff + 62);
  EXPECT(after_all(0ULL, [](auto* slot) { atomicAdd(slot, 1ULL << 32); }), 64ULL << 32);
  EXPECT(after_all(0.0F, [=](float* slot) { atomicAdd(slot, me * 0.5F); }), 1008);
  EXPECT(after_all(0.0, [](double* slot) { atomicAdd_block(slot, 0.25); }), 16);
  EXPECT(after_all(0U, [](unsigned* slot) { atomicSub(slot, 1); }), 0U - 64);
  EXPECT(after_all(0, [=](int* slot) { atomicMin(slot, me - 9); }), -9);
  EXPECT(after_all(0U, [=](unsigned* slot) { atomicMax(slot, me - 9U); }), ~0U);
  EXPECT(after_all(~0ULL, [=](auto* slot) { atomicAnd(slot, ~(1ULL << me / 2)); }), ~0ULL << 32);
  EXPECT(after_all(0, [=](int* slot) { atomicOr(slot, me * 4); }), 252);
  EXPECT(after_all(0U, [=](unsigned* slot) { atomicXor(slot, me + 1); }), 64);
  EXPECT(after_all(0U, [](unsigned* slot) { atomicInc(slot, 9); }), 4);
  EXPECT(after_all(0U, [](unsigned* slot) { atomicDec(slot, 9); }), 6);
  int winners = 0;
  EXPECT(after_all(5, [&](int* slot) { winners = atomicCAS(slot, 5, 8) == 5 ? 1 : 0; }), 8);
  EXPECT(__syncthreads_count(winners), 1);
  EXPECT(after_all(5.0F, [&](float* slot) { winners = atomicExch(slot, 8) == 5 ? 1 : 0; }), 8);
  EXPECT(__syncthreads_count(winners), 1);
  global[me] = 3;
  __threadfence();
  EXPECT(atomicAdd(&global[me], 2), 3);
  EXPECT(__ldcg(&global[me]), 5);
}

__global__ void bits(Log log) {
  const unsigned word = live(0x00f01230U);
  const unsigned long long wide = live(0x0000f00000000100ULL);
  EXPECT(__popc(word), 8);
  EXPECT(__popcll(wide), 5);
  EXPECT(__clz(word), 8);
  EXPECT(__clz(live(0)), 32);
  EXPECT(__clzll(wide), 16);
  EXPECT(__ffs(word), 5);
  EXPECT(__ffs(live(0)), 0);
  EXPECT(__ffsll(wide), 9);
  EXPECT(__fns(word, 5, 2), 9);
  EXPECT(__fns(word, 19, -1), 12);
  EXPECT(__fns(word, 24, 1), ~0U);
  EXPECT(__brev(word), 0x0c480f00U);
  EXPECT(__brevll(wide), 0x00800000000f0000ULL);
  EXPECT(__byte_perm(word, 0xaabbccddU, 0x7140), 0xaa12dd30U);
  EXPECT(__funnelshift_l(0xab000000U, word, 40), 0xf01230abU);
  EXPECT(__funnelshift_r(word, 0xab, 40), 0xab00f012U);
  EXPECT(__funnelshift_lc(word, 1, 40), word);
  EXPECT(__funnelshift_rc(1, word, 40), word);
  EXPECT(__umulhi(word, 1U << 28), 0x000f0123U);
  EXPECT(__mulhi(live(-3), 1 << 30), -1);
  EXPECT(__umul64hi(wide, 1ULL << 20), 0xfULL);
  EXPECT(__mul64hi(live(-8LL), 1LL << 62), -2);
  EXPECT(__umul24(live(0x1000003U), 5), 15);
  EXPECT(__mul24(live(0xffffff), 5), -5);
  EXPECT(__sad(live(-3), 4, 10), 17);
  EXPECT(__usad(live(3U), 9, 10), 16);
  EXPECT(__dp4a(live(0x01020380U), 0x01010102U, 1U), 263);
  EXPECT(__dp4a(live(0x01020380), 0x01010102, 1), -249);
  EXPECT(__float_as_uint(live(1.0F)), 0x3f800000U);
  EXPECT(__float_as_int(__int_as_float(live(1))), 1);
  EXPECT(__longlong_as_double(__double_as_longlong(live(1.0)) + 1), 1 + 0x1p-52);
  EXPECT(__hiloint2double(__double2hiint(live(-0.1)), __double2loint(live(-0.1))), -0.1);
  EXPECT(min(live(-1), 2U), 2);
  EXPECT(max(live(Index{-1}), Index{2}), 2);
}

__global__ void rounding(Log log) {
  const float one = live(1.0F);
  const float above_one = one + 0x1p-23F;
  EXPECT(__fadd_rn(one, 0x1p-24F), 1);
  EXPECT(__fadd_ru(one, 0x1p-30F), above_one);
  EXPECT(__fsub_rd(one, 0x1p-30F), 1 - 0x1p-24F);
  EXPECT(__fsub_rz(0x1p-30F, one), 0x1p-24F - 1);
  EXPECT(__fmul_ru(above_one, above_one), 1 + 0x3p-23F);
  EXPECT(__fdiv_rd(one, 3), 0x1.555554p-2F);
  EXPECT(__frcp_ru(3 * one), 0x1.555556p-2F);
  EXPECT(__fsqrt_ru(2 * one), 0x1.6a09e8p0F);
  EXPECT(__fmaf_ru(one, 0x1p-30F, 1), above_one);
  EXPECT(fmaf(above_one, above_one, -1 - 0x1p-22F), 0x1p-46F);
  EXPECT(above_one * above_one - (1 + 0x1p-22F), 0);
  EXPECT(__dadd_ru(one, 0x1p-60), 1 + 0x1p-52);
  EXPECT(__ddiv_ru(one, 3), 0x1.5555555555556p-2);
  EXPECT(__dsqrt_rd(2 * one), 0x1.6a09e667f3bccp0);
  EXPECT(__fma_rd(one, -0x1p-60, 1), 1 - 0x1p-53);

  EXPECT(__float2int_rn(2.5F * one), 2);
  EXPECT(__float2int_rd(-2.5F * one), -3);
  EXPECT(__float2int_ru(2.25F * one), 3);
  EXPECT(__float2int_rz(3e9F * one), 0x7fffffff);
  EXPECT(__float2uint_rz(-one), 0);
  EXPECT(__float2int_rn(live(NAN)), 0);
  EXPECT(__float2ll_rn(live(NAN)), -0x7fffffffffffffffLL - 1);
  EXPECT(__double2int_rn(live<double>(NAN)), -0x7fffffff - 1);
  EXPECT(__double2ull_ru(live(1e30)), ~0ULL);
  EXPECT(__int2float_rz(live(0x7fffffff)), 0x1.fffffep30F);
  EXPECT(__uint2float_ru(live(0x1000001U)), 0x1.000002p24F);
  EXPECT(__ull2float_rd(live(~0ULL)), 0x1.fffffep63F);
  EXPECT(__double2float_rd(live(0.1)), 0x1.999998p-4F);

  // Where the answer is exact, the fast functions must give it.
  EXPECT(__expf(0 * one), 1);
  EXPECT(__log2f(8 * one), 3);
  EXPECT(rsqrtf(4 * one), 0.5F);
  EXPECT(__fdividef(one, 4), 0.25F);
  EXPECT(__saturatef(3 * one), 1);
  EXPECT(sinpif(1.5F * one), -1);
  EXPECT(cospif(3 * one), -1);
}

__global__ void subnormals(Log log) {
  const float tiny = live(-0x1p-140F);
  EXPECT(live(0x1p-126F) * live(0.5F), 0.0F);
  EXPECT(tiny * live(0x1p100F), -0.0F);
  EXPECT(tiny < live(0.0F), false);
  EXPECT(fmaf(tiny, live(0x1p100F), live(0.0F)), 0.0F);
  EXPECT(fminf(tiny, live(1.0F)), -0.0F);
  EXPECT(__float2int_rd(tiny), 0);
  EXPECT(static_cast<double>(tiny), -0.0);
  EXPECT(live(0x1p-140) * live(0.5), 0x1p-141);
  EXPECT(fminf(live(0.0F), live(-0.0F)), -0.0F);
  EXPECT(fmaxf(live(-0.0F), live(0.0F)), 0.0F);
  EXPECT(fmaxf(live(NAN), live(2.0F)), 2);
  EXPECT(min(live(2.0F), live(NAN)), 2);
}

__constant__ int primes[4];

struct __align__(16) Aligned {
  int value;
};

__global__ void __launch_bounds__(threads, 1)
    memories(Log log, float4* __restrict__ quads, const __grid_constant__ int2 pair) {
  const auto me = static_cast<float>(threadIdx.x);
  EXPECT(primes[live(2)] + pair.y, 25);
  EXPECT(alignof(Aligned) + alignof(float2) * 100 + alignof(uchar4) * 1000 + sizeof(float3) * 10000, 124816);
  __stcs(&quads[threadIdx.x], make_float4(me, 1, 2, 3));
  __syncthreads();
  EXPECT(__ldcs(&quads[63 - threadIdx.x]).x, 63 - me);

  float4* const staged = dynamic_shared<float4>() + 2 * threadIdx.x;
  __pipeline_memcpy_async(staged, &quads[threadIdx.x], 16);
  __pipeline_commit();
  __pipeline_memcpy_async(staged + 1, &quads[0], 16, 4);
  __pipeline_commit();
  __pipeline_wait_prior(1);
  EXPECT(staged[0].x + staged[0].w, me + 3);
  __pipeline_wait_prior(0);
  EXPECT(staged[1].z + staged[1].w, 2);
}

}  // namespace

std::vector<Observation> observe_primitives(gpuduel::Workspace& workspace) {
  auto& gpu = dynamic_cast<Workspace&>(workspace);
  const int values[] = {2, 3, 5, 7};
  check(cudaMemcpyToSymbolAsync(primes, values, sizeof values, 0, cudaMemcpyHostToDevice, gpu.stream()),
        "cudaMemcpyToSymbol");
  const Buffer<float4> quads = gpu.scratch<float4>("quads", {threads});

  constexpr Launch block{.blocks = 1, .threads = threads, .shared_bytes = 2 * threads * sizeof(float4)};
  constexpr Launch thread{.blocks = 1, .threads = 1};
  std::vector<Observation> seen;
  observe<coordinates>(gpu, seen, {.blocks = {2, 3, 4}, .threads = {8, 2, 4}});
  observe<shuffles>(gpu, seen, block);
  observe<votes>(gpu, seen, block);
  observe<barriers>(gpu, seen, block);
  observe<atomics>(gpu, seen, block, quads.span().as<float>());
  observe<bits>(gpu, seen, thread);
  observe<rounding>(gpu, seen, thread);
  observe<subnormals>(gpu, seen, thread);
  observe<memories>(gpu, seen, block, quads.data(), make_int2(10, 20));
  return seen;
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
