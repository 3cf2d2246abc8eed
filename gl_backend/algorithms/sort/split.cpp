// Radix sort by prefix counting: for each bit from the lowest, "sort/split.vert" moves the keys with a 0 in
// front of those with a 1.
#include "algorithms/sort/job.hpp"
#include "primitives/pyramid_scan.hpp"

namespace gpuduel::gl::sort {
namespace {

class SplitJob final : public SortJob {
 public:
  SplitJob(Workspace& gpu, const Input& shapes)
      : SortJob(gpu, shapes),
        spare_(gpu, shapes, {}, Role::scratch),
        flags_(gpu.scratch(word_list("flags", count(), rgba))),
        zeros_(gpu.scratch(word_list("zeros", count(), rgba))),
        scan_(gpu, count()),
        flag_zeros_(gpu.program("sort/flag_zeros.frag", {type_define(shapes.keys.type())})),
        split_(gpu.program({.fragment = "sort/land.frag", .vertex = "sort/split.vert"})) {}

  void compute() override {
    for (int bit = 0; bit < 32; ++bit) {
      const KeyList& from = bit % 2 == 0 ? sorted() : spare_;
      const KeyList& to = bit % 2 == 0 ? spare_ : sorted();
      const Texture& keys = bit == 0 ? unsorted() : from.keys();
      flag_zeros_.draw({.into = flags_, .textures = {{"keys", keys}}, .uniforms = {{"bit", bit}}});
      scan_.run(flags_, zeros_);
      split_.draw({.into = to.targets(),
                   .textures = {{"keys", keys},
                                {"indices", from.indices_or_keys()},
                                {"flags", flags_},
                                {"zeros", zeros_}},
                   .uniforms = {{"count", count()}, {"has_indices", bit > 0 && from.indices() != nullptr}},
                   .points = count()});
    }
  }

 private:
  KeyList spare_;
  Texture flags_;
  Texture zeros_;
  PyramidScan scan_;
  Program flag_zeros_;
  Program split_;
};

}  // namespace

Variant split() {
  return variant.job<SplitJob>(
      {"split", "radix sort by prefix counting, a bit at a time, scattered as points"});
}

}  // namespace gpuduel::gl::sort
