// Counting with no scatter. One pass stores the bin numbers of each 32 values bit by bit, and in the next,
// "histogram/tally.frag", a fragment counts sixteen bins by ANDing those words.
#include "algorithms/histogram/job.hpp"
#include "primitives/counter_table.hpp"

namespace gpuduel::gl::histogram {
namespace {

class SlicesJob final : public HistogramJob {
 public:
  /// A bin's number has twelve bits, and the last number means none. The work grows with the bins.
  static constexpr int most_bins = 4095;

  SlicesJob(Workspace& gpu, const Input& shapes)
      : HistogramJob(gpu, shapes),
        slice_count_(ceil_div(count(), 32)),
        slices_(gpu.scratch({.name = "bits of the bins",
                             .type = ElementType::u32,
                             .shape = {12 * slice_count_},
                             .packing = {.channels = 4, .planes = 3}})),
        counters_(gpu, ceil_div(slice_count_, slices_per_fragment()), ceil_div(bins(), cell_size)),
        slice_(gpu.program("histogram/slice.frag", {type_define(shapes.values.type())})),
        tally_(gpu.program("histogram/tally.frag")) {}

  Output download() override {
    return {.counts = counters_.download_totals().first(bins()).as<std::uint32_t>()};
  }

 private:
  /// Enough that the counters take no more memory than the values.
  Index slices_per_fragment() const { return bins() > 2048 ? 128 : 64; }

  void count_values() override {
    slice_.draw(with_bins({.into = slices_,
                           .uniforms = {{"count", count()},
                                        {"first_value", value_of_key<float>(binning().first)},
                                        {"scale", binning().scale},
                                        {"bias", binning().bias}},
                           .turns = 32 * turns_per_search}));
    tally_.draw({.into = counters_.cells(),
                 .textures = {{"slices", slices_}},
                 .uniforms = {{"slice_count", slice_count_},
                              {"rows", counters_.rows()},
                              {"columns", counters_.columns()}},
                 .turns = 5 * slices_per_fragment()});
    counters_.add_rows();
  }

  Index slice_count_;
  Texture slices_;
  CounterTable counters_;
  Program slice_;
  Program tally_;
};

}  // namespace

Variant textbook();  // NOLINT(readability-redundant-declaration)

Variant tuned() {
  const auto prepare = [](Workspace& gpu, const Histogram::Input& shapes) -> std::unique_ptr<AnyJob> {
    if (shapes.bins > SlicesJob::most_bins) return textbook().prepare(gpu, shapes);
    return std::make_unique<SlicesJob>(gpu, shapes);
  };
  return variant.prepared_by<Histogram>(
      {"tuned", "bin numbers stored bit by bit, so that one instruction counts 32 values"}, prepare);
}

}  // namespace gpuduel::gl::histogram
