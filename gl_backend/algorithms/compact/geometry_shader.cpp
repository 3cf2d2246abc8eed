// "compact/emit.geom" emits the kept values, and for a split the rest in a second pass.
#include "algorithms/compact/job.hpp"

namespace gpuduel::gl::compact {
namespace {

class EmitJob final : public CompactJob {
 public:
  EmitJob(Workspace& gpu, const Input& shapes)
      : CompactJob(gpu, shapes, captured_list(shapes.values)),
        emit_(gpu.program({.defines = {type_define(shapes.values.type()), {"RUN_LENGTH", run_length}},
                           .vertex = "compact/emit.vert",
                           .geometry = "compact/emit.geom",
                           .captured = "kept"})) {}

  void compute() override {
    count_ = emit(keeps_, 0);
    if (split_) emit(keeps_.opposite(), count_);
  }

 private:
  static constexpr Index run_length = 8;

  static TextureSpec captured_list(const AnyArray& values) {
    TextureSpec list = list_like("values", values, rgba);
    list.captures = true;
    return list;
  }

  Index emit(const KeyFilter& keeps, Index first) const {
    return emit_.capture({.into = moved_,
                          .textures = {{"values", values_}},
                          .uniforms = uniforms(keeps),
                          .turns = 2 * run_length,
                          .points = ceil_div(values_.size(), run_length)},
                         first);
  }

  Index count() const override { return count_; }

  Program emit_;
  Index count_ = 0;
};

}  // namespace

Variant geometry_shader() {
  return variant.job<EmitJob>(
      {"geometry-shader", "a geometry shader emits the kept values, and transform feedback records them"});
}

}  // namespace gpuduel::gl::compact
