// The values and the bins' edges, which both variants need before they can count. A given range makes the
// edges an input. Otherwise each compute finds the range of the values.
#pragma once

#include <optional>

#include "algorithms/histogram/bin_table.hpp"
#include "primitives/tree_reduction.hpp"
#include "primitives/values.hpp"

namespace gpuduel::gl::histogram {

inline constexpr Index turns_per_search = 22;
inline constexpr TreeMethod finite_extremes{"histogram/range.frag", rgba, 16};

class HistogramJob : public Job<Histogram> {
 public:
  HistogramJob(Workspace& gpu, const Input& shapes)
      : type_(shapes.values.type()),
        bins_(shapes.bins),
        values_(gpu.input(list_like("values", shapes.values, rgba))),
        starts_(shapes.range.empty() ? gpu.scratch(per_bin("edges")) : gpu.input(per_bin("edges"))) {
    if (shapes.range.empty()) {
      extremes_.emplace(gpu, type_, values_.size(), Reduce::Op::min, finite_extremes);
    } else {
      table_ = bin_table(type_, bins_, shapes.range[0], shapes.range[1]);
    }
  }

  void upload(const Input& input) final {
    values_.upload(input.values);
    if (!extremes_) starts_.upload(Array<Key>(table_.starts));
  }

  void compute() final {
    if (extremes_) {
      table_ = bin_table_between(type_, bins_, extremes_->run(values_).download<std::uint64_t>()[0]);
      starts_.upload(Array<Key>(table_.starts));
    }
    count_values();
  }

 protected:
  virtual void count_values() = 0;

  int bins() const { return bins_; }
  const Binning& binning() const { return table_.binning; }
  Index count() const { return values_.size(); }

  TextureSpec per_bin(const char* name, ElementType type = ElementType::u32) const {
    return {.name = name, .type = type, .shape = {bins_}};
  }

  /// Adds the values, and what "histogram/bins.glsl" needs.
  Pass with_bins(Pass pass) const {
    pass.textures = {{"values", values_}, {"starts", starts_}};
    pass.uniforms.insert(
        pass.uniforms.end(),
        {{"first_key", binning().first}, {"last_key", binning().last}, {"last_bin", binning().last_bin}});
    return pass;
  }

 private:
  ElementType type_;
  int bins_;
  Texture values_;
  Texture starts_;
  std::optional<TreeReduction> extremes_;
  BinTable table_;
};

}  // namespace gpuduel::gl::histogram
