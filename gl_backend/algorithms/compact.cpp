#include <gpuduel/algorithms/compact.hpp>
#include <gpuduel/gl.hpp>

#include <algorithm>

#include "algorithms/compact/key_filter.hpp"
#include "primitives/log_step_scan.hpp"
#include "primitives/pyramid_scan.hpp"
#include "primitives/values.hpp"

namespace gpuduel::gl {
namespace {

/// The lists and the uniforms that all variants have.
class CompactJob : public Job<Compact> {
 public:
  void upload(const Input& input) final { values_.upload(input.values); }

  Output download() final {
    const Index kept = count();
    return {.values = moved_.download().first(split_ ? moved_.size() : kept), .count = kept};
  }

 protected:
  CompactJob(Workspace& gpu, const Input& shapes, const TextureSpec& moved)
      : keeps_(filter_for(shapes)),
        split_(shapes.split),
        values_(gpu.input(list_like("values", shapes.values, moved.packing))),
        moved_(gpu.output(moved)) {}

  virtual Index count() const = 0;

  std::vector<Uniform> uniforms(const KeyFilter& keeps, std::vector<Uniform> more = {}) const {
    more.insert(more.end(), {{"first_key", keeps.first},
                             {"key_extent", static_cast<Key>(keeps.size - 1)},
                             {"keeps_none", keeps.size == 0},
                             {"size", values_.size()}});
    return more;
  }

  KeyFilter keeps_;
  bool split_;
  Texture values_;
  Texture moved_;
};

TextureSpec words(const char* name, Index count, Packing packing = {}) {
  return {.name = name, .type = ElementType::u32, .shape = {count}, .packing = packing};
}

/// One entry of the running counts, as a texture of its own.
class Count {
 public:
  explicit Count(Workspace& gpu)
      : pick_(gpu.program("compact/count.frag")), count_(gpu.output(words("count", 1))) {}

  void pick(const Texture& kept_so_far, Index index) const {
    const int channels = kept_so_far.info().packing.channels;
    pick_.draw({.into = count_,
                .textures = {{"kept_so_far", kept_so_far}},
                .uniforms = {{"texel", index / channels}, {"channel", index % channels}}});
  }

  Index download() const { return count_.download<std::uint32_t>()[0]; }

 private:
  Program pick_;
  Texture count_;
};

/// Flags the kept values, scans the flags, and sends each value to its place as a point.
class Scatter final : public CompactJob {
 public:
  Scatter(Workspace& gpu, const Input& shapes)
      : CompactJob(gpu, shapes, list_like("values", shapes.values)),
        flags_(gpu.scratch(words("flags", std::max<Index>(values_.size(), 1)))),
        kept_so_far_(gpu.scratch(words("kept so far", flags_.size()))),
        flag_(gpu.program("compact/flag.frag", {type_define(shapes.values.type())})),
        scan_(gpu, flags_.size()),
        scatter_(gpu.program({.fragment = "compact/scatter.frag",
                              .defines = {type_define(shapes.values.type())},
                              .vertex = "compact/scatter.vert"})),
        count_(gpu) {}

  void compute() override {
    flag_.draw({.into = flags_, .textures = {{"values", values_}}, .uniforms = uniforms(keeps_)});
    scan_.run(flags_, kept_so_far_);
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
  Program flag_;
  LogStepScan scan_;
  Program scatter_;
  Count count_;
};

/// Marks the kept values in bit masks, scans the masks' counts, and lets each output search for its value.
class Gather final : public CompactJob {
 public:
  Gather(Workspace& gpu, const Input& shapes)
      : CompactJob(gpu, shapes, list_like("values", shapes.values, rgba)),
        masks_per_list_(std::max<Index>(ceil_div(values_.size(), 32), 1)),
        masks_(gpu.scratch(words("masks", masks_per_list_ * (split_ ? 2 : 1), rgba))),
        counts_(gpu.scratch(words("counts", masks_.size(), rgba))),
        kept_so_far_(gpu.scratch(words("kept so far", masks_.size(), rgba))),
        signposts_(gpu.scratch(words("signposts", ceil_div(values_.size(), spacing) + 1))),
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

/// Emits the kept values from a geometry shader, and for a split the rest in a second pass.
class Emit final : public CompactJob {
 public:
  Emit(Workspace& gpu, const Input& shapes)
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

void add_compact(Registry& registry) {
  const std::string schedule = "gl_backend/algorithms/compact.cpp";
  registry.add(variant.job<Scatter>({"textbook",
                                     "flags, a log-step scan, and a scatter of points",
                                     {"shaders/compact/scatter.vert", "shaders/compact/flag.frag",
                                      "shaders/scan/log_step.frag", schedule}}));
  registry.add(
      variant.job<Emit>({"geometry-shader",
                         "a geometry shader emits the kept values, and transform feedback records them",
                         {"shaders/compact/emit.geom", schedule}}));
  registry.add(variant.job<Gather>({"tuned",
                                    "bit masks, a pyramid scan of their counts, and a gathering search",
                                    {"shaders/compact/gather.frag", "shaders/compact/mark.frag",
                                     "shaders/compact/signposts.frag", schedule}}));
}

}  // namespace gpuduel::gl
