// What CUB's sorts share. With indices they sort pairs, whose values are the positions.
#pragma once

#include <numeric>

#include "algorithms/sort/job.cuh"
#include "peers/support/cub_call.cuh"

namespace gpuduel::peer::sort {

/// What a call of CUB takes. The last two are null if the indices are not wanted.
template <class T>
struct Lists {
  std::uint32_t count;
  const T* keys;
  T* sorted;
  const std::uint32_t* positions;
  std::uint32_t* indices;
};

/// A `Method` has a `name`, a `sort` that calls CUB, and a `require_sortable` that may decline the keys.
template <class T, class Method>
class CubSortJob final : public cuda::sort::SortJob<T> {
 public:
  CubSortJob(cuda::Workspace& gpu, const Sort::Input& shapes)
      : cuda::sort::SortJob<T>(gpu, shapes),
        positions_(gpu.input<std::uint32_t>("positions", {this->indices().size})),
        call_(gpu, Method::name, [this](void* storage, std::size_t& bytes, cudaStream_t stream) {
          return Method::sort(storage, bytes, lists(), stream);
        }) {}

  void upload(const Sort::Input& input) override {
    Method::require_sortable(input.keys.as<T>());
    cuda::sort::SortJob<T>::upload(input);
    std::vector<std::uint32_t> positions(positions_.size());
    std::iota(positions.begin(), positions.end(), 0U);
    positions_.upload(Array<std::uint32_t>(std::move(positions)));
  }

  void compute() override { call_.run(); }

 private:
  Lists<T> lists() const {
    const bool with_indices = positions_.size() > 0;
    return {static_cast<std::uint32_t>(this->unsorted().size), this->unsorted().data, this->sorted().data,
            with_indices ? positions_.data() : nullptr, with_indices ? this->indices().data : nullptr};
  }

  cuda::Buffer<std::uint32_t> positions_;
  CubCall call_;
};

/// i32 keys would tell nothing new, and each type adds much to the time of a build.
template <class Method>
std::unique_ptr<AnyJob> prepare(cuda::Workspace& gpu, const Sort::Input& shapes) {
  if (shapes.keys.type() == ElementType::f32) return std::make_unique<CubSortJob<float, Method>>(gpu, shapes);
  if (shapes.keys.type() == ElementType::u32)
    return std::make_unique<CubSortJob<std::uint32_t, Method>>(gpu, shapes);
  throw Unsupported("this peer sorts only f32 and u32 keys");
}

}  // namespace gpuduel::peer::sort
