// What the three variants have alike: the list, its compacted copy, and the uniforms of
// "compact/filter.glsl".
#pragma once

#include <vector>

#include "algorithms/compact/key_filter.hpp"
#include "primitives/values.hpp"

namespace gpuduel::gl::compact {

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

}  // namespace gpuduel::gl::compact
