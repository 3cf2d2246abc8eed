#include "peers/support/cublas.hpp"

#include <fmt/format.h>

#include "peers/support/loaded_library.hpp"

namespace gpuduel::peer {
namespace {

struct Library {
  LoadedLibrary file{"cuBLAS", fmt::format("libcublas.so.{}", CUDART_VERSION / 1000)};
  Function<void**> create{file, "cublasCreate_v2"};
  Function<void*> destroy{file, "cublasDestroy_v2"};
  Function<void*, cudaStream_t> set_stream{file, "cublasSetStream_v2"};
  Function<void*, int> set_math_mode{file, "cublasSetMathMode"};
  Function<void*, int, int, int, int, int, const float*, const float*, int, const float*, int, const float*,
           float*, int>
      sgemm{file, "cublasSgemm_v2"};
};

const Library& library() {
  static const Library loaded;
  return loaded;
}

void* create_handle() {
  void* handle = nullptr;
  library().create(&handle);
  return handle;
}

}  // namespace

Cublas::Cublas(cuda::Workspace& gpu) : gpu_(gpu), handle_(create_handle(), library().destroy.address) {
  constexpr int default_math = 0;  // CUBLAS_DEFAULT_MATH, which keeps all the bits of a float.
  library().set_stream(handle_.get(), gpu.stream());
  library().set_math_mode(handle_.get(), default_math);
}

void Cublas::multiply(cuda::Grid<const float> a, cuda::Grid<const float> b, cuda::Grid<float> product) const {
  constexpr int as_stored = 0;  // CUBLAS_OP_N
  constexpr float one = 1;
  constexpr float zero = 0;
  // cuBLAS reads columns where these have rows, so it is asked for the transposed product.
  library().sgemm(handle_.get(), as_stored, as_stored, product.width, product.height, a.width, &one, b.data,
                  static_cast<int>(b.pitch), a.data, static_cast<int>(a.pitch), &zero, product.data,
                  static_cast<int>(product.pitch));
  gpu_.library_call("cublasSgemm", cudaGetLastError());
}

}  // namespace gpuduel::peer
