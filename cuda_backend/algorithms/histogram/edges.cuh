// The bins' edges, which both variants need before they can count.
#pragma once

#include <bit>
#include <optional>

#include "algorithms/histogram/bin_table.hpp"
#include "primitives/tree_reduction.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::histogram {

/// The reduction behind the default range: two minima in one word, as bin_table_between takes them.
template <class T>
struct FiniteExtremes {
  using Value = T;
  using Partial = std::uint64_t;
  static constexpr Partial identity = ~Partial{0};

  __device__ Partial lift(T value, Index) const {
    const Key key = ordered_key(value);
    const bool is_finite = std::is_integral_v<T> || (std::bit_cast<Key>(value) & ~sign_bit) < 0x7f800000U;
    return is_finite ? Partial{~key} << 32 | key : identity;
  }
  __device__ Partial operator()(Partial a, Partial b) const {
    return Partial{umin(a >> 32, b >> 32)} << 32 | umin(static_cast<Key>(a), static_cast<Key>(b));
  }
};

struct Bins : Binning {
  Span<const Key> starts;

  __device__ bool hold(Key key) const { return first <= key && key <= last; }

  /// The last bin that starts at or below a key.
  __device__ unsigned search(Key key) const {
    unsigned low = 0;
    for (unsigned high = last_bin; low < high;) {
      const unsigned middle = (low + high + 1) / 2;
      if (starts[middle] <= key) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }
};

/// A given range makes the edges an input. Otherwise each compute finds the range of the values.
template <class T>
class Edges {
 public:
  Edges(Workspace& gpu, const Histogram::Input& shapes)
      : gpu_(gpu),
        bins_(shapes.bins),
        starts_(shapes.range.empty() ? gpu.scratch<Key>("edges", {bins_})
                                     : gpu.input<Key>("edges", {bins_})) {
    if (shapes.range.empty()) {
      extremes_.emplace(gpu, shapes.values.size());
    } else {
      table_ = bin_table(element_type_of<T>, bins_, shapes.range[0], shapes.range[1]);
    }
  }

  void upload() {
    if (!extremes_) starts_.upload(Array<Key>(table_.starts));
  }

  Bins bins_for(Span<const T> values) {
    if (extremes_) {
      table_ = bin_table_between(element_type_of<T>, bins_, gpu_.read(extremes_->run(values)).front());
      gpu_.write(starts_.span(), table_.starts);
    }
    return {table_.binning, starts_};
  }

 private:
  Workspace& gpu_;
  int bins_;
  Buffer<Key> starts_;
  std::optional<TreeReduction<FiniteExtremes<T>>> extremes_;
  BinTable table_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::histogram
