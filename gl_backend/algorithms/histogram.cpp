#include <gpuduel/algorithms/histogram.hpp>
#include <gpuduel/gl.hpp>

#include <algorithm>
#include <optional>

#include "algorithms/histogram/bin_table.hpp"
#include "primitives/counter_table.hpp"
#include "primitives/tree_reduction.hpp"
#include "primitives/values.hpp"

namespace gpuduel::gl {
namespace {

constexpr Index turns_per_search = 22;
constexpr TreeMethod finite_extremes{"histogram/range.frag", rgba, 16};

/// The values and the edges, which both variants have alike.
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
  Index count() const { return values_.size(); }

  TextureSpec per_bin(const char* name, ElementType type = ElementType::u32) const {
    return {.name = name, .type = type, .shape = {bins_}};
  }

  /// Adds the values, and what shaders/histogram/bins.glsl needs.
  Pass with_bins(Pass pass) const {
    const Binning& binning = table_.binning;
    pass.textures = {{"values", values_}, {"starts", starts_}};
    pass.uniforms.insert(pass.uniforms.end(), {{"first_key", binning.first},
                                               {"last_key", binning.last},
                                               {"last_bin", binning.last_bin},
                                               {"first_value", value_of_key<float>(binning.first)},
                                               {"scale", binning.scale},
                                               {"bias", binning.bias}});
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

class PointsJob final : public HistogramJob {
 public:
  PointsJob(Workspace& gpu, const Input& shapes)
      : HistogramJob(gpu, shapes),
        batch_(gpu.scratch(per_bin("counts of a batch", ElementType::f32))),
        totals_(gpu.ping_pong(per_bin("counts"), Role::output)),
        points_(gpu.program({.fragment = "histogram/one.frag",
                             .defines = {type_define(shapes.values.type())},
                             .vertex = "histogram/point.vert"})),
        add_batch_(gpu.program("histogram/add_batch.frag")) {}

  Output download() override { return {.counts = totals_.front().download<std::uint32_t>()}; }

 private:
  void count_values() override {
    constexpr Index exact_in_a_float = Index{1} << 24;
    const glm::ivec2 target_size(batch_.width(), batch_.height());
    totals_.front().clear();
    for (Index start = 0; start < count(); start += exact_in_a_float) {
      batch_.clear();
      points_.draw(with_bins({.into = batch_,
                              .uniforms = {{"batch_start", start}, {"target_size", target_size}},
                              .turns = turns_per_search,
                              .points = std::min(exact_in_a_float, count() - start),
                              .blend = Blend::add}));
      add_batch_.draw({.into = totals_.back(), .textures = {{"batch", batch_}, {"totals", totals_.front()}}});
      totals_.swap();
    }
  }

  Texture batch_;
  PingPong totals_;
  Program points_;
  Program add_batch_;
};

class SlicesJob final : public HistogramJob {
 public:
  /// The work grows with the number of bins, and beyond this many points are about as quick.
  static constexpr int most_bins = 2048;

  SlicesJob(Workspace& gpu, const Input& shapes)
      : HistogramJob(gpu, shapes),
        slice_count_(ceil_div(count(), 32)),
        slices_(gpu.scratch({.name = "bits of the bins",
                             .type = ElementType::u32,
                             .shape = {12 * slice_count_},
                             .packing = {.channels = 4, .planes = 3}})),
        counters_(gpu, ceil_div(slice_count_, slices_per_fragment), ceil_div(bins(), cell_size)),
        slice_(gpu.program("histogram/slice.frag", {type_define(shapes.values.type())})),
        tally_(gpu.program("histogram/tally.frag")) {}

  Output download() override {
    return {.counts = counters_.download_totals().first(bins()).as<std::uint32_t>()};
  }

 private:
  static constexpr Index slices_per_fragment = 64;

  void count_values() override {
    slice_.draw(
        with_bins({.into = slices_, .uniforms = {{"count", count()}}, .turns = 32 * turns_per_search}));
    tally_.draw({.into = counters_.cells(),
                 .textures = {{"slices", slices_}},
                 .uniforms = {{"slice_count", slice_count_},
                              {"rows", counters_.rows()},
                              {"columns", counters_.columns()}},
                 .turns = 5 * slices_per_fragment});
    counters_.add_rows();
  }

  Index slice_count_;
  Texture slices_;
  CounterTable counters_;
  Program slice_;
  Program tally_;
};

std::unique_ptr<AnyJob> prepare_tuned(Workspace& gpu, const Histogram::Input& shapes) {
  if (shapes.bins > SlicesJob::most_bins) return std::make_unique<PointsJob>(gpu, shapes);
  return std::make_unique<SlicesJob>(gpu, shapes);
}

}  // namespace

void add_histogram(Registry& registry) {
  const std::string bins = "shaders/histogram/bins.glsl";
  const std::string schedule = "gl_backend/algorithms/histogram.cpp";
  registry.add(variant.job<PointsJob>({"textbook",
                                       "a point for each value, with additive blending",
                                       {"shaders/histogram/point.vert", bins, schedule}}));
  registry.add(variant.prepared_by<Histogram>(
      {"tuned",
       "bin numbers stored bit by bit, so that one instruction counts 32 values",
       {"shaders/histogram/tally.frag", "shaders/histogram/slice.frag", bins, schedule}},
      prepare_tuned));
}

}  // namespace gpuduel::gl
