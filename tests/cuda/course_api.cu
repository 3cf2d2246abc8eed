// Cooperative groups, 16-bit floats, textures and cuRAND, each beside the value that it must give.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <curand_kernel.h>

#include "observe.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {
namespace {

namespace cg = cooperative_groups;

__global__ void groups(Log log) {
  const cg::thread_block block = cg::this_thread_block();
  const int me = static_cast<int>(block.thread_rank());
  EXPECT(me, threadIdx.y * 16 + threadIdx.x);
  EXPECT(cg::this_grid().size(), threads);

  const cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
  EXPECT(tile.meta_group_rank() * 100 + tile.meta_group_size(), me / 8 * 100 + 8);
  EXPECT(tile.shfl(me, 3), me / 8 * 8 + 3);
  EXPECT(tile.shfl_down(me, 2), me % 8 < 6 ? me + 2 : me);
  EXPECT(tile.shfl_up(me + 0.5, 3), (me % 8 < 3 ? me : me - 3) + 0.5);
  EXPECT(tile.shfl_xor(me, 5), me ^ 5);
  EXPECT(tile.ballot(me % 4 == 1), 0x22);
  EXPECT(tile.any(me == 9), me / 8 == 1);
  EXPECT(cg::reduce(tile, me, cg::plus<int>()), me / 8 * 64 + 28);
  EXPECT(cg::reduce(tile, me, cg::greater<int>()), me | 7);
  EXPECT(cg::inclusive_scan(tile, 2), me % 8 * 2 + 2);
  EXPECT(cg::exclusive_scan(tile, 2), me % 8 * 2);
  EXPECT(cg::tiled_partition(block, 4).thread_rank(), me % 4);

  const int lane = me % 32;
  const auto thirds = cg::labeled_partition(cg::tiled_partition<32>(block), lane % 3);
  EXPECT(thirds.size() * 100 + thirds.thread_rank(), (lane % 3 == 2 ? 1000 : 1100) + lane / 3);
  EXPECT(thirds.shfl(lane, 2), 6 + lane % 3);
  EXPECT(cg::reduce(thirds, 1, cg::plus<int>()), lane % 3 == 2 ? 10 : 11);

  __shared__ cg::block_tile_memory<threads> memory;
  const auto both_warps = cg::tiled_partition<64>(cg::this_thread_block(memory));
  EXPECT(cg::reduce(both_warps, me, cg::plus<int>()), 2016);
}

__device__ int bits(__half value) { return __half_as_ushort(value); }
__device__ int bits(__nv_bfloat16 value) { return __bfloat16_as_ushort(value); }

__global__ void narrow_floats(Log log, __half* total) {
  EXPECT(bits(__float2half(live(1 + 0x1p-11F))), 0x3c00);
  EXPECT(bits(__float2half(live(1 + 0x3p-11F))), 0x3c02);
  EXPECT(bits(__float2half(live(65520.F))), 0x7c00);
  EXPECT(bits(__float2half(live(-0x3p-25F))), 0x8002);
  EXPECT(bits(__float2half(live(-0.F))), 0x8000);
  EXPECT(bits(__float2half_rz(live(1e9F))), 0x7bff);
  EXPECT(bits(__float2half_ru(live(0.1F))), 0x2e67);
  EXPECT(bits(__float2half_rd(live(-0.1F))), 0xae67);
  EXPECT(__half2float(__ushort_as_half(live(0x0001))), 0x1p-24F);
  EXPECT(__half2int_rn(__float2half(live(-2.5F))), -2);
  EXPECT(__hisnan(__ushort_as_half(live(0x7c01))), true);
  EXPECT(bits(__float2bfloat16(live(3.14159F))), 0x4049);
  EXPECT(bits(__float2bfloat16(live(3.4e38F))), 0x7f80);

  const __half third = __float2half(live(1.F)) / __float2half(3);
  EXPECT(bits(third), 0x3555);
  EXPECT(third < __float2half(0.5F), true);
  EXPECT(__half2float(__hfma(third, __float2half(3), __float2half(-1))), -0x1p-12F);
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800  // Older cards cannot fuse in bfloat16.
  // The product is a tie, which only the tiny term breaks.
  EXPECT(bits(__hfma(__float2bfloat16(live(17.F)), __float2bfloat16(17), __float2bfloat16(1e-30F))), 0x4391);
#endif
  const __half2 pair = __hadd2(__floats2half2_rn(live(2048.F), 1), __float2half2_rn(1));
  EXPECT(__low2float(pair) + __high2float(pair), 2050);
  EXPECT(__half2float(__shfl_xor_sync(all_lanes, __int2half_rn(threadIdx.x), 1)), threadIdx.x ^ 1);

  if (threadIdx.x == 0) *total = __float2half(0);
  __syncthreads();
  atomicAdd(total, __float2half(0.5F));
  __syncthreads();
  EXPECT(__half2float(*total), threads * 0.5F);
}

/// Over the rows 0 1 2 3 and 10 11 12 13, except the last two.
struct Textures {
  cudaTextureObject_t nearest, linear, border, repeated, mirrored, bytes, halves;
};

__global__ void sampling(Log log, Textures of) {
  EXPECT(tex2D<float>(of.nearest, 2.99F, 1), 12);
  EXPECT(tex2D<float>(of.nearest, -5, 9), 10);
  EXPECT(tex2D<float>(of.linear, 1, 1), 5.5F);
  EXPECT(tex2D<float>(of.linear, 0.8F, 0.5F), 77 / 256.F);
  EXPECT(tex2D<float>(of.linear, 4, 0), 3);
  EXPECT(tex2D<float>(of.border, 4, 0.5F), 1.5F);
  EXPECT(tex2D<float>(of.repeated, 1, 0.25F), 1.5F);
  EXPECT(tex2D<float>(of.repeated, -0.375F, 1.75F), 12);
  EXPECT(tex2D<float>(of.mirrored, 1.375F, -0.25F), 2);
  EXPECT(tex2D<float4>(of.bytes, 0, 0).y, 0.2F);
  EXPECT(tex2D<float4>(of.bytes, 0, 0).w, 1);
  EXPECT(tex2D<float2>(of.halves, 1, 0).y, -1.5F);
}

template <class State>
__device__ State seeded() {
  State state;
  curand_init(0x123456789abULL, 70001, 13, &state);
  return state;
}

__global__ void random_numbers(Log log) {
  auto xorwow = seeded<curandState>();
  EXPECT(curand(&xorwow), 0x33e7982);
  EXPECT(curand_uniform(&xorwow), 0x1.35e18cp-8F);
  EXPECT(curand_uniform_double(&xorwow), 0x1.09f904119bc8dp-2);
  EXPECT(lroundf(curand_normal(&xorwow) * 1000), 138);
  EXPECT(lroundf(curand_normal(&xorwow) * 1000), -623);
  EXPECT(lroundf(curand_normal(&xorwow) * 1000), -662);
  EXPECT(llround(curand_normal_double(&xorwow) * 1e9), -1064013727);

  auto philox = seeded<curandStatePhilox4_32_10_t>();
  EXPECT(curand(&philox), 0x175b30a2);
  EXPECT(curand_uniform(&philox), 0x1.b63e8p-1F);
  EXPECT(curand_uniform_double(&philox), 0x1.379eb50ap-1);
  EXPECT(lroundf(curand_normal(&philox) * 1000), 884);
}

/// Owns arrays and the textures over them.
class TextureStore {
 public:
  TextureStore() = default;
  TextureStore(const TextureStore&) = delete;
  TextureStore& operator=(const TextureStore&) = delete;
  ~TextureStore() {
    for (const cudaTextureObject_t texture : textures_) cudaDestroyTextureObject(texture);
    for (cudaArray* array : arrays_) cudaFreeArray(array);
  }

  template <class Texel, std::size_t height, std::size_t width>
  cudaTextureObject_t add(const Texel (&rows)[height][width], cudaChannelFormatDesc format,
                          const cudaTextureDesc& sampling) {
    cudaResourceDesc memory{};
    memory.resType = cudaResourceTypeArray;
    check(cudaMallocArray(&arrays_.emplace_back(), &format, width, height), "cudaMallocArray");
    memory.res.array.array = arrays_.back();
    check(cudaMemcpy2DToArray(arrays_.back(), 0, 0, rows, sizeof rows[0], sizeof rows[0], height,
                              cudaMemcpyHostToDevice),
          "cudaMemcpy2DToArray");
    check(cudaCreateTextureObject(&textures_.emplace_back(), &memory, &sampling, nullptr),
          "cudaCreateTextureObject");
    return textures_.back();
  }

 private:
  std::vector<cudaArray_t> arrays_;
  std::vector<cudaTextureObject_t> textures_;
};

cudaTextureDesc sampled(cudaTextureFilterMode filter, cudaTextureAddressMode outside) {
  cudaTextureDesc sampling{};
  sampling.filterMode = filter;
  sampling.addressMode[0] = sampling.addressMode[1] = outside;
  sampling.normalizedCoords = outside == cudaAddressModeWrap || outside == cudaAddressModeMirror ? 1 : 0;
  return sampling;
}

Textures make_textures(TextureStore& store) {
  const auto of_floats = [&](cudaTextureFilterMode filter, cudaTextureAddressMode outside) {
    return store.add<float, 2, 4>({{0, 1, 2, 3}, {10, 11, 12, 13}}, cudaCreateChannelDesc<float>(),
                                  sampled(filter, outside));
  };
  cudaTextureDesc as_fractions = sampled(cudaFilterModePoint, cudaAddressModeClamp);
  as_fractions.readMode = cudaReadModeNormalizedFloat;
  const uchar4 bytes[1][1] = {{make_uchar4(0, 51, 0, 255)}};
  const ushort2 halves[1][2] = {{make_ushort2(0, 0xbc00), make_ushort2(0, 0xc000)}};
  return {
      of_floats(cudaFilterModePoint, cudaAddressModeClamp),
      of_floats(cudaFilterModeLinear, cudaAddressModeClamp),
      of_floats(cudaFilterModeLinear, cudaAddressModeBorder),
      of_floats(cudaFilterModeLinear, cudaAddressModeWrap),
      of_floats(cudaFilterModePoint, cudaAddressModeMirror),
      store.add(bytes, cudaCreateChannelDesc<uchar4>(), as_fractions),
      store.add(halves, cudaCreateChannelDescHalf2(), sampled(cudaFilterModeLinear, cudaAddressModeClamp))};
}

}  // namespace

std::vector<Observation> observe_course_api(gpuduel::Workspace& workspace) {
  auto& gpu = dynamic_cast<Workspace&>(workspace);
  TextureStore store;
  const Textures textures = make_textures(store);
  check(cudaDeviceSynchronize(), "filling the arrays");

  constexpr Launch thread{.blocks = 1, .threads = 1};
  std::vector<Observation> seen;
  observe<groups>(gpu, seen, {.blocks = 1, .threads = {16, 4}});
  observe<narrow_floats>(gpu, seen, {.blocks = 1, .threads = threads},
                         reinterpret_cast<__half*>(gpu.scratch<float>("total", {1}).data()));
  observe<sampling>(gpu, seen, thread, textures);
  observe<random_numbers>(gpu, seen, thread);
  return seen;
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
