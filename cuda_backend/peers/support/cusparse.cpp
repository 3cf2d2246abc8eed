#include "peers/support/cusparse.hpp"

#include <cstddef>
#include <utility>

#include "peers/support/loaded_library.hpp"

namespace gpuduel::peer {
namespace {

struct SparseLibrary {
  LoadedLibrary file{"cuSPARSE", "libcusparse.so.12"};  // Of CUDA 13 too.
  Function<void**> create{file, "cusparseCreate"};
  Function<void*> destroy{file, "cusparseDestroy"};
  Function<void*, cudaStream_t> set_stream{file, "cusparseSetStream"};
  Function<void**, Index, Index, Index, const void*, const void*, const void*, int, int, int, int> create_csr{
      file, "cusparseCreateCsr"};
  Function<void*> destroy_matrix{file, "cusparseDestroySpMat"};
  Function<void**, Index, const void*, int> create_vector{file, "cusparseCreateDnVec"};
  Function<void*> destroy_vector{file, "cusparseDestroyDnVec"};
  Function<void*, int, const float*, void*, void*, const float*, void*, int, int, std::size_t*> storage_bytes{
      file, "cusparseSpMV_bufferSize"};
  Function<void*, int, const float*, void*, void*, const float*, void*, int, int, void*> multiply{
      file, "cusparseSpMV"};
  Function<void*, int, const float*, const float*, const float*, const float*, int, int, std::size_t*>
      solver_bytes{file, "cusparseSgtsv2StridedBatch_bufferSizeExt"};
  Function<void*, int, const float*, const float*, const float*, float*, int, int, void*> solve{
      file, "cusparseSgtsv2StridedBatch"};
};

const SparseLibrary& cusparse() {
  static const SparseLibrary loaded;
  return loaded;
}

constexpr int of_floats = 0;       // CUDA_R_32F
constexpr int not_transposed = 0;  // CUSPARSE_OPERATION_NON_TRANSPOSE
constexpr int default_method = 0;  // CUSPARSE_SPMV_ALG_DEFAULT
constexpr float times_product = 1;
constexpr float times_old_y = 0;

template <class Create, class... Arguments>
std::unique_ptr<void, int (*)(void*)> make(const Create& create, const Function<void*>& destroy,
                                           Arguments... arguments) {
  void* made = nullptr;
  create(&made, arguments...);
  return {made, destroy.address};
}

auto describe_matrix(const CusparseProduct::Arrays& arrays) {
  constexpr int int32 = 2;      // CUSPARSE_INDEX_32I
  constexpr int from_zero = 0;  // CUSPARSE_INDEX_BASE_ZERO
  if (arrays.values.size == 0) throw Unsupported("cuSPARSE is not run on a matrix without entries");
  return make(cusparse().create_csr, cusparse().destroy_matrix, arrays.y.size, arrays.x.size,
              arrays.values.size, arrays.starts.data, arrays.indices.data, arrays.values.data, int32, int32,
              from_zero, of_floats);
}

auto describe_vector(cuda::Span<const float> values) {
  return make(cusparse().create_vector, cusparse().destroy_vector, values.size, values.data, of_floats);
}

}  // namespace

CusparseProduct::CusparseProduct(cuda::Workspace& gpu, const Arrays& arrays)
    : gpu_(gpu),
      handle_(make(cusparse().create, cusparse().destroy)),
      matrix_(describe_matrix(arrays)),
      x_(describe_vector(arrays.x)),
      y_(describe_vector(arrays.y)),
      storage_(allocate()) {
  cusparse().set_stream(handle_.get(), gpu.stream());
}

cuda::Buffer<std::uint32_t> CusparseProduct::allocate() const {
  std::size_t bytes = 0;
  cusparse().storage_bytes(handle_.get(), not_transposed, &times_product, matrix_.get(), x_.get(),
                           &times_old_y, y_.get(), of_floats, default_method, &bytes);
  return gpu_.scratch<std::uint32_t>("cuSPARSE's storage", {static_cast<Index>(bytes / 4) + 1});
}

void CusparseProduct::run() const {
  cusparse().multiply(handle_.get(), not_transposed, &times_product, matrix_.get(), x_.get(), &times_old_y,
                      y_.get(), of_floats, default_method, storage_.data());
  gpu_.library_call("cusparseSpMV", cudaGetLastError());
}

CusparseTridiagonal::CusparseTridiagonal(cuda::Workspace& gpu, const Arrays& arrays)
    : gpu_(gpu), arrays_(arrays), handle_(make(cusparse().create, cusparse().destroy)), storage_(allocate()) {
  cusparse().set_stream(handle_.get(), gpu.stream());
}

cuda::Buffer<std::uint32_t> CusparseTridiagonal::allocate() const {
  const auto& [lower, middle, upper, rows] = arrays_;
  if (rows.width < 3) throw Unsupported("cuSPARSE solves only lines of three cells or more");
  if (!std::in_range<int>(rows.pitch * rows.height)) throw Unsupported("cuSPARSE takes under 2^31 cells");
  std::size_t bytes = 0;
  cusparse().solver_bytes(handle_.get(), rows.width, lower.data, middle.data, upper.data, rows.data,
                          rows.height, static_cast<int>(rows.pitch), &bytes);
  return gpu_.scratch<std::uint32_t>("cuSPARSE's storage", {static_cast<Index>(bytes / 4) + 1});
}

void CusparseTridiagonal::run() const {
  const auto& [lower, middle, upper, rows] = arrays_;
  cusparse().solve(handle_.get(), rows.width, lower.data, middle.data, upper.data, rows.data, rows.height,
                   static_cast<int>(rows.pitch), storage_.data());
  gpu_.library_call("cusparseSgtsv2StridedBatch", cudaGetLastError());
}

}  // namespace gpuduel::peer
