#include <cub/device/device_select.cuh>

#include "algorithms/compact/job.cuh"
#include "peers/support/cub_call.cuh"

namespace gpuduel::peer::compact {
namespace {

/// KeyFilter's test in 32 bits. With its 64-bit comparison, CUB's kernel from CUDA 13.0 keeps the wrong
/// values.
struct Keeps {
  Key first = 0;
  Key span = 0;
  bool any = false;

  template <class T>
  __device__ bool operator()(T value) const {
    return any && ordered_key(value) - first <= span;
  }
};

template <class T>
class CubSelect {
 public:
  CubSelect(cuda::Workspace& gpu, Index size)
      : call_(gpu, "cub::DeviceSelect", [this, size](void* storage, std::size_t& bytes, cudaStream_t stream) {
          return cub::DeviceSelect::If(storage, bytes, from_, to_, count_, size, keeps_, stream);
        }) {}

  void run(cuda::Span<const T> from, KeyFilter keeps, bool, cuda::Span<T> to,
           cuda::Span<std::uint32_t> count) {
    from_ = from.data;
    keeps_ = {keeps.first, static_cast<Key>(keeps.size - 1), keeps.size > 0};
    to_ = to.data;
    count_ = count.data;
    call_.run();
  }

 private:
  const T* from_ = nullptr;
  Keeps keeps_;
  T* to_ = nullptr;
  std::uint32_t* count_ = nullptr;
  CubCall call_;
};

std::unique_ptr<AnyJob> prepare(cuda::Workspace& gpu, const Compact::Input& shapes) {
  if (shapes.split) throw Unsupported("CUB's partition reverses the values that fail the test");
  return cuda::prepare_compact<CubSelect>(gpu, shapes);
}

}  // namespace

Variant cub() { return variant.prepared_by<Compact>({.name = "cub", .idea = "cub::DeviceSelect"}, prepare); }

}  // namespace gpuduel::peer::compact
