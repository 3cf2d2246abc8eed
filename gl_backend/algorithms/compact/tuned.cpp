// Marks the kept values in bit masks and scans the masks' counts. Then, in "compact/gather.frag", each output
// searches for its value.
#include <algorithm>
#include <vector>

#include "algorithms/compact/count.hpp"
#include "algorithms/compact/job.hpp"
#include "primitives/pyramid_scan.hpp"

namespace gpuduel::gl::compact {
namespace {

class GatherJob final : public CompactJob {
 public:
  GatherJob(Workspace& gpu, const Input& shapes)
      : CompactJob(gpu, shapes, list_like("values", shapes.values, rgba)),
        masks_per_list_(std::max<Index>(ceil_div(values_.size(), 32), 1)),
        masks_(gpu.scratch(word_list("masks", masks_per_list_ * (split_ ? 2 : 1), rgba))),
        counts_(gpu.scratch(word_list("counts", masks_.size(), rgba))),
        kept_so_far_(gpu.scratch(word_list("kept so far", masks_.size(), rgba))),
        signposts_(gpu.scratch(word_list("signposts", ceil_div(values_.size(), spacing) + 1))),
        mark_(gpu.program("compact/mark.frag", {type_define(shapes.values.type())})),
        scan_(gpu, masks_.size()),
        post_(gpu.program("compact/signposts.frag", {{"SPACING", spacing}})),
        gather_(gpu.program("compact/gather.frag", {{"SPACING", spacing}})),
        count_(gpu) {}

  void compute() override {
    constexpr Index search_turns = 30;
    const std::vector<Uniform> sizes =
        uniforms(keeps_, {{"masks_per_list", masks_per_list_}, {"last_mask", masks_.size() - 1}});
    mark_.draw(
        {.into = {masks_, counts_}, .textures = {{"values", values_}}, .uniforms = sizes, .turns = 36});
    scan_.run(counts_, kept_so_far_);
    post_.draw({.into = signposts_,
                .textures = {{"kept_so_far", kept_so_far_}},
                .uniforms = sizes,
                .turns = search_turns});
    gather_.draw({.into = moved_,
                  .textures = {{"values", values_},
                               {"masks", masks_},
                               {"kept_so_far", kept_so_far_},
                               {"signposts", signposts_}},
                  .uniforms = sizes,
                  .turns = 4 * search_turns});
    count_.pick(kept_so_far_, masks_per_list_ - 1);
  }

 private:
  /// Outputs from one signpost to the next.
  static constexpr Index spacing = 128;

  Index count() const override { return count_.download(); }

  Index masks_per_list_;
  Texture masks_;
  Texture counts_;
  Texture kept_so_far_;
  Texture signposts_;
  Program mark_;
  PyramidScan scan_;
  Program post_;
  Program gather_;
  Count count_;
};

}  // namespace

Variant tuned() {
  return variant.job<GatherJob>(
      {"tuned", "bit masks, a pyramid scan of their counts, and a gathering search"});
}

}  // namespace gpuduel::gl::compact
