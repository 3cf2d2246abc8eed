// The rows of a sparse matrix, or a graph's lists of neighbours, on textures.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <gpuduel/error.hpp>
#include <gpuduel/sparse_matrix.hpp>

#include "primitives/values.hpp"

namespace gpuduel::gl {

class SparseRows {
 public:
  enum class Values { stored, ones };

  SparseRows(Workspace& gpu, const SparseMatrix& form, Values values, Packing packing = {})
      : starts_(gpu.input(list_like("starts", form.starts(), packing))),
        indices_(gpu.input(list_like("indices", form.indices(), packing))) {
    if (values == Values::stored)
      values_ = gpu.input({.name = "entries", .shape = {form.entries()}, .packing = packing});
  }

  void upload(const SparseMatrix& matrix) {
    starts_.upload(matrix.starts());
    indices_.upload(matrix.indices());
    if (values_) values_->upload(matrix.values());
    const Array<std::int32_t>& starts = matrix.starts();
    longest_ = 0;
    for (Index row = 0; row + 1 < starts.size(); ++row)
      longest_ = std::max<Index>(longest_, starts[row + 1] - starts[row]);
  }

  Index rows() const { return starts_.size() - 1; }
  Index entries() const { return indices_.size(); }
  bool has_values() const { return values_.has_value(); }

  /// The entries of the longest row that was uploaded, from which a pass declares its turns.
  Index longest() const { return longest_; }

  const Texture& starts() const { return starts_; }

  /// Adds the samplers `starts`, `indices` and `values` to those of a pass.
  std::vector<Binding> textures(std::vector<Binding> more = {}) const {
    more.insert(more.end(), {{"starts", starts_}, {"indices", indices_}});
    if (values_) more.push_back({"values", *values_});
    return more;
  }

 private:
  Texture starts_;
  Texture indices_;
  std::optional<Texture> values_;
  Index longest_ = 0;
};

/// For a method that covers the whole graph in each pass, and learns only by running how many passes it
/// needs. The limit is a few seconds on a GPU.
inline void decline_if_too_slow(Index passes, const SparseRows& graph) {
  constexpr Index most_work = Index{1} << 32;
  if (passes * (graph.rows() + graph.entries() / 8) <= most_work) return;
  throw Unsupported("this graph needs at least " + std::to_string(passes) + " passes over all its " +
                    std::to_string(graph.rows()) + " nodes, which is too slow; gl/tuned takes it");
}

}  // namespace gpuduel::gl
