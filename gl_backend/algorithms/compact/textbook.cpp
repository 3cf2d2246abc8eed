// Compaction in three steps: flag the kept values, scan the flags, and send each value to its place. A
// fragment cannot choose where it writes, so "compact/scatter.vert" draws a point for each value.
#include <algorithm>

#include "algorithms/compact/count.hpp"
#include "algorithms/compact/job.hpp"
#include "numerics/doubling.hpp"
#include "primitives/scan_operations.hpp"

namespace gpuduel::gl::compact {
namespace {

class ScatterJob final : public CompactJob {
 public:
  ScatterJob(Workspace& gpu, const Input& shapes)
      : CompactJob(gpu, shapes, list_like("values", shapes.values)),
        // Even an empty list needs a last flag, whose scan is the count.
        flags_(gpu.scratch(word_list("flags", std::max<Index>(values_.size(), 1)))),
        kept_so_far_(gpu.scratch(word_list("kept so far", flags_.size()))),
        spare_(gpu.scratch(word_list("partial scan", flags_.size()))),
        flag_(gpu.program("compact/flag.frag", {type_define(shapes.values.type())})),
        scan_step_(gpu.program("scan/log_step.frag", scan_defines(ElementType::u32, Scan::Op::sum))),
        scatter_(gpu.program({.fragment = "compact/scatter.frag",
                              .defines = {type_define(shapes.values.type())},
                              .vertex = "compact/scatter.vert"})),
        count_(gpu) {}

  void compute() override {
    flag_.draw({.into = flags_, .textures = {{"values", values_}}, .uniforms = uniforms(keeps_)});

    const Texture* from = &flags_;
    for (const DoublingStep& step : doubling_steps(1, flags_.size())) {
      const Texture& to = step.writes_result ? kept_so_far_ : spare_;
      scan_step_.draw({.into = to,
                       .textures = {{"values", *from}},
                       .uniforms = {{"distance_back", step.left}, {"shift", 0}}});
      from = &to;
    }

    scatter_.draw({.into = moved_,
                   .textures = {{"values", values_}, {"kept_so_far", kept_so_far_}},
                   .uniforms = uniforms(keeps_, {{"split", split_}}),
                   .points = values_.size()});
    count_.pick(kept_so_far_, flags_.size() - 1);
  }

 private:
  Index count() const override { return count_.download(); }

  Texture flags_;
  Texture kept_so_far_;
  Texture spare_;
  Program flag_;
  Program scan_step_;
  Program scatter_;
  Count count_;
};

}  // namespace

Variant textbook() {
  return variant.job<ScatterJob>({"textbook", "flags, a log-step scan, and a scatter of points"});
}

}  // namespace gpuduel::gl::compact
